package dev.drover.dialect.drover;

import dev.drover.core.ApiResource;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.team.EdgeGrant;
import dev.drover.core.team.NamespaceGrants;
import dev.drover.placement.rules.BuiltInExclusions;
import dev.drover.spi.HubView;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.SchedulingContext;
import dev.drover.spi.SelectionCandidate;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What a policy of Drover's API can reach at most, whatever its rules say: the whole fleet, or one team's part. */
sealed interface PolicyScope {
    /** Whether the policy can send an object at all, by a rule or as a dependency. */
    boolean contains(ObjectKey object);

    boolean mightContain(ApiResource resource);

    /** Whether a rule counts for an object that {@link #contains} allows. */
    MatchResult admits(ObjectRule rule, SelectionCandidate candidate);

    /** Why a rule that matches an object does not count for it. */
    String whyNotAdmitted(SelectionCandidate candidate);

    MatchResult allows(EdgeClusterSpec edge, HubView hub);

    /** The decision of a policy that has no edge to choose from, or cannot yet tell which it has. */
    Optional<PlacementDecision> decisionWithoutEdges(SchedulingContext scheduling);

    /** The scope of a Propagation, which an admin writes. */
    record Fleet() implements PolicyScope {
        @Override
        public boolean contains(ObjectKey object) {
            return true;
        }

        @Override
        public boolean mightContain(ApiResource resource) {
            return true;
        }

        @Override
        public MatchResult admits(ObjectRule rule, SelectionCandidate candidate) {
            return candidate.isGuarded()
                    ? MatchResult.of(rule.isExplicit())
                    : candidate.isOpenToAdmin(rule.names(candidate.key().namespace()));
        }

        @Override
        public String whyNotAdmitted(SelectionCandidate candidate) {
            return candidate.isGuarded() ? BuiltInExclusions.GUARD : BuiltInExclusions.TEAM_GUARD;
        }

        @Override
        public MatchResult allows(EdgeClusterSpec edge, HubView hub) {
            return MatchResult.YES;
        }

        @Override
        public Optional<PlacementDecision> decisionWithoutEdges(SchedulingContext scheduling) {
            return Optional.empty();
        }
    }

    /** The scope of a TeamPropagation: the objects of its own namespace, and the edges that EdgeGrants give that. */
    record Team(String namespace) implements PolicyScope {
        /** On the hub, objects of these kinds usually limit the team itself, and are not part of its application. */
        private static final Set<Kind> ONLY_BY_KIND =
                Set.of(Kind.ROLE, Kind.ROLE_BINDING, new Kind("", "ResourceQuota"), new Kind("", "LimitRange"));

        @Override
        public boolean contains(ObjectKey object) {
            return object.namespace().equals(namespace) && !EdgeGrant.isReserved(namespace);
        }

        @Override
        public boolean mightContain(ApiResource resource) {
            return resource.isNamespaced();
        }

        @Override
        public MatchResult admits(ObjectRule rule, SelectionCandidate candidate) {
            boolean lacksKind = rule.kinds().isEmpty()
                    && ONLY_BY_KIND.contains(candidate.key().kind());
            return MatchResult.of(!lacksKind && !namesOtherRelease(rule));
        }

        private boolean namesOtherRelease(ObjectRule rule) {
            return rule.release()
                    .filter(each -> !each.namespace().equals(namespace))
                    .isPresent();
        }

        @Override
        public String whyNotAdmitted(SelectionCandidate candidate) {
            return ONLY_BY_KIND.contains(candidate.key().kind())
                    ? "only a rule that names its kind selects a "
                            + candidate.key().kind().name()
                    : "a TeamPropagation follows only the Helm releases of its own namespace";
        }

        @Override
        public MatchResult allows(EdgeClusterSpec edge, HubView hub) {
            return hub.grantsOf(namespace).on(edge).match();
        }

        @Override
        public Optional<PlacementDecision> decisionWithoutEdges(SchedulingContext scheduling) {
            NamespaceGrants grants = scheduling.hub().grantsOf(namespace);
            Set<MatchResult> matches = scheduling.edges().stream()
                    .map(edge -> grants.on(edge).match())
                    .collect(Collectors.toSet());
            if (matches.contains(MatchResult.UNKNOWN)) {
                return Optional.of(new PlacementDecision.Waiting());
            }
            return matches.contains(MatchResult.YES)
                    ? Optional.empty()
                    : Optional.of(new PlacementDecision.Chosen(Set.of(), Map.of(), new PlacementDecision.NoGrant()));
        }
    }
}
