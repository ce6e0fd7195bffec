package dev.drover.dialect.drover;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.LabelSelector;
import dev.drover.core.MatchResult;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.SyncOptions;
import dev.drover.core.team.Teams;
import dev.drover.placement.rules.EdgeChooser;
import dev.drover.placement.rules.EdgeSelectionSpec;
import dev.drover.placement.rules.PodTemplateReferences;
import dev.drover.spi.CollectRule;
import dev.drover.spi.EdgeAllowance;
import dev.drover.spi.HelmRelease;
import dev.drover.spi.OverrideContext;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.RolloutStrategy;
import dev.drover.spi.SchedulingContext;
import dev.drover.spi.SelectionCandidate;
import dev.drover.spi.SkipReason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Propagation or a TeamPropagation, parsed into a {@link Policy}. The two differ only in their scope. */
record Propagation(
        ObjectKey key,
        PolicyScope scope,
        EdgeSelectionSpec edgeSelection,
        EdgeAllowance tolerance,
        List<ObjectRule> rules,
        List<ObjectRule> exceptions,
        List<MisspelledKind> misspellings,
        boolean sendsDependencies,
        SyncOptions syncOptions,
        boolean dividesReplicas,
        List<OverrideRule> overrides,
        List<ObjectKey> after,
        boolean restartsOnChange,
        Duration overlap,
        Optional<RolloutStrategy> rollout,
        List<CollectRule> collectRules)
        implements Policy {
    private static final Duration DEFAULT_FAILOVER = Duration.ofMinutes(5);

    static Propagation of(HubObject object) {
        JsonNode content = object.content().tree();
        JsonNode spec = content.path("spec");
        JsonNode clusters = spec.path("clusters");
        JsonNode count = clusters.path("count");
        Optional<String> team = Teams.teamOf(object.key());
        boolean takesAll = team.isPresent() && !spec.has("objects");
        return new Propagation(
                object.key(),
                team.<PolicyScope>map(PolicyScope.Team::new).orElseGet(PolicyScope.Fleet::new),
                new EdgeSelectionSpec(
                        LabelSelector.of(clusters.path("selector")),
                        count.isNumber() ? Optional.of(count.asInt()) : Optional.empty(),
                        clusters.path("spreadBy").asText(),
                        SpecValues.duration(clusters.path("failoverAfter"), DEFAULT_FAILOVER)),
                SpecValues.allowance(clusters.path("tolerateUnreachable")),
                takesAll ? List.of(ObjectRule.of(Json.object())) : Json.list(spec.path("objects"), ObjectRule::of),
                Json.list(spec.path("except"), ObjectRule::of),
                List.of(),
                spec.path("dependencies").asBoolean(),
                new SyncOptions(
                        team.isEmpty() && spec.path("onConflict").asText().equals("Adopt"),
                        DeletionPolicy.parse(spec.path("onRemoval").asText(DeletionPolicy.DELETE.apiValue())),
                        spec.path("createOnly").asBoolean(),
                        spec.path("suspend").asBoolean(),
                        Json.strings(spec.path("edgeOwned")),
                        spec.path("unknownFields").asText().equals("Warn")),
                spec.path("replicas").asText().equals("Divide"),
                Json.list(OverrideRule.withNulls(content), OverrideRule::of),
                Json.list(
                        spec.path("after"),
                        name -> new ObjectKey(object.key().kind(), object.key().namespace(), name.asText())),
                spec.path("restartOnChange").asBoolean(),
                count.isNumber() ? SpecValues.duration(clusters.path("overlap"), Duration.ZERO) : Duration.ZERO,
                Optional.of(spec.path("rollout")).filter(JsonNode::isObject).map(SpecValues::rollout),
                team.isEmpty() ? Json.list(spec.path("collect"), CollectRule::of) : List.of());
    }

    @Override
    public Policy checkedAgainst(ApiDiscovery discovery) {
        List<MisspelledKind> found = exceptions.stream()
                .flatMap(rule -> MisspelledKind.in(rule, discovery))
                .toList();
        return with(found, overrides);
    }

    @Override
    public Policy withOverrides(List<CanonicalJson> stored) {
        return with(
                misspellings,
                stored.stream().map(each -> OverrideRule.of(each.tree())).toList());
    }

    private Propagation with(List<MisspelledKind> nextMisspellings, List<OverrideRule> nextOverrides) {
        return new Propagation(
                key,
                scope,
                edgeSelection,
                tolerance,
                rules,
                exceptions,
                nextMisspellings,
                sendsDependencies,
                syncOptions,
                dividesReplicas,
                nextOverrides,
                after,
                restartsOnChange,
                overlap,
                rollout,
                collectRules);
    }

    @Override
    public Optional<String> specError() {
        if (misspellings.isEmpty()) {
            return Optional.empty();
        }
        Stream<String> messages = misspellings.stream().map(MisspelledKind::message);
        return Optional.of(MessageText.oneLine(messages.distinct().collect(Collectors.joining("; "))));
    }

    @Override
    public Optional<Problem> causeOfUnknown() {
        String effect = "; such objects are neither sent nor withdrawn";
        return specError().map(cause -> new Problem(ProblemReason.KIND_MISSING, cause + effect));
    }

    @Override
    public MatchResult selects(SelectionCandidate candidate) {
        if (!scope.contains(candidate.key())) {
            return MatchResult.NO;
        }
        MatchResult match = MatchResult.NO;
        for (ObjectRule rule : rules) {
            MatchResult counts = scope.admits(rule, candidate);
            match = match.or(counts == MatchResult.NO ? counts : counts.and(rule.test(candidate)));
        }
        return match == MatchResult.NO ? match : match.and(excepts(candidate).not());
    }

    @Override
    public MatchResult excepts(SelectionCandidate candidate) {
        if (!scope.contains(candidate.key())) {
            return MatchResult.YES;
        }
        Stream<MatchResult> asMeant = misspellings.stream()
                .map(each -> each.corrected().testAsException(candidate).and(MatchResult.UNKNOWN));
        return Stream.concat(exceptions.stream().map(rule -> rule.testAsException(candidate)), asMeant)
                .reduce(MatchResult.NO, MatchResult::or);
    }

    @Override
    public boolean matchesRule(SelectionCandidate candidate) {
        return rules.stream().anyMatch(rule -> rule.test(candidate) == MatchResult.YES)
                && excepts(candidate) == MatchResult.NO;
    }

    @Override
    public boolean mightSelect(ApiResource resource) {
        return scope.mightContain(resource)
                && rules.stream().anyMatch(rule -> rule.mightMatch(resource))
                && exceptions.stream().noneMatch(rule -> rule.matchesAll(resource));
    }

    @Override
    public boolean mightSelect(ApiResource resource, ObjectKey object) {
        boolean mayBeNeeded = sendsDependencies && PodTemplateReferences.canBeDependency(object.kind());
        return scope.contains(object)
                && rules.stream()
                        .anyMatch(rule -> (rule.mightMatch(resource) && rule.mightMatch(object))
                                || (mayBeNeeded
                                        && (!object.isNamespaced() || rule.allowsNamespace(object.namespace()))));
    }

    @Override
    public Optional<List<CanonicalJson>> changes(SelectionCandidate candidate, Optional<OverrideContext> context) {
        List<CanonicalJson> changes = new ArrayList<>();
        for (OverrideRule override : overrides) {
            MatchResult match = context.map(each -> override.test(candidate, each.edge()))
                    .orElseGet(() -> override.objects().test(candidate).and(MatchResult.UNKNOWN));
            if (match == MatchResult.UNKNOWN) {
                return Optional.empty();
            }
            if (match == MatchResult.YES) {
                override.changeFor(candidate.object(), context.orElseThrow(), changes, !Teams.isTeamPolicy(key))
                        .ifPresent(changes::add);
            }
        }
        return Optional.of(changes);
    }

    @Override
    public Optional<List<CanonicalJson>> overridesOf(SelectionCandidate candidate) {
        List<CanonicalJson> applying = new ArrayList<>(0);
        for (OverrideRule override : overrides) {
            MatchResult match = override.objects().test(candidate);
            if (match == MatchResult.UNKNOWN) {
                return Optional.empty();
            }
            if (match == MatchResult.YES) {
                applying.add(override.withoutObjects());
            }
        }
        return Optional.of(applying);
    }

    @Override
    public List<HelmRelease> helmReleases() {
        return Stream.of(rules.stream(), exceptions.stream(), overrides.stream().map(OverrideRule::objects))
                .flatMap(each -> each)
                .flatMap(rule -> rule.release().stream())
                .filter(release -> scope.contains(new ObjectKey(Kind.SECRET, release.namespace(), release.name())))
                .toList();
    }

    @Override
    public PlacementDecision choose(SchedulingContext scheduling) {
        PlacementDecision decision = scope.decisionWithoutEdges(scheduling)
                .orElseGet(
                        () -> EdgeChooser.choose(scheduling, allowedEdges(scheduling), key.namespace() + key.name()));
        if (!dividesReplicas || decision.edges().isEmpty()) {
            return decision;
        }
        Map<String, Integer> weights = scheduling.edges().stream()
                .filter(edge -> decision.edges().contains(edge.name()))
                .collect(Collectors.toMap(EdgeClusterSpec::name, EdgeClusterSpec::weight));
        return new PlacementDecision.Chosen(decision.edges(), weights);
    }

    private EdgeSelectionSpec allowedEdges(SchedulingContext scheduling) {
        return edgeSelection.and(edge -> scope.allows(edge, scheduling.hub()));
    }

    @Override
    public boolean mightChoose(EdgeClusterSpec edge) {
        return edgeSelection.selector().apply(edge) != MatchResult.NO;
    }

    @Override
    public boolean supportsWait() {
        return true;
    }

    @Override
    public Optional<String> warning(ApiDiscovery discovery) {
        List<String> unknown = exceptions.stream()
                .flatMap(rule -> rule.unknownKinds(discovery))
                .filter(spelling -> misspellings.stream().noneMatch(each -> spelling.equals(each.written())))
                .distinct()
                .toList();
        String warning = "except names " + MessageText.firstFew(unknown)
                + ", but the hub serves no such kind, so that name leaves nothing out";
        return unknown.isEmpty() ? Optional.empty() : Optional.of(warning);
    }

    @Override
    public SkipReason whySkipped(SelectionCandidate candidate) {
        if (!scope.contains(candidate.key())) {
            return new SkipReason("metadata.namespace", "a TeamPropagation sends only the objects of its namespace");
        }
        for (int index = 0; index < exceptions.size(); index++) {
            if (exceptions.get(index).testAsException(candidate) == MatchResult.YES) {
                return new SkipReason("except[" + index + "]", "the object matches this exception");
            }
        }
        List<String> fields = new ArrayList<>();
        for (ObjectRule rule : rules) {
            String field = rule.mismatch(candidate).map(name -> "." + name).orElse("");
            fields.add("objects[" + fields.size() + "]" + field);
        }
        String named = MessageText.firstFew(fields);
        if (rules.stream().anyMatch(rule -> rule.lacksOnlyHelmRecord(candidate))) {
            return new SkipReason(named, "it is outside the release's namespace, and Helm's record does not list it");
        }
        boolean isOnlyGuarded =
                rules.stream().anyMatch(rule -> rule.mismatch(candidate).isEmpty());
        return new SkipReason(named, isOnlyGuarded ? scope.whyNotAdmitted(candidate) : "no rule matches the object");
    }

    @Override
    public SkipReason whySkipped(SchedulingContext scheduling, EdgeClusterSpec edge) {
        return scope.allows(edge, scheduling.hub()) == MatchResult.YES
                ? EdgeChooser.whySkipped(scheduling, edgeSelection, edge)
                : new SkipReason("EdgeGrant", "no EdgeGrant gives the namespace " + key.namespace() + " this edge");
    }
}
