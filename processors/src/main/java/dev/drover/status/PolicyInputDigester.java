package dev.drover.status;

import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.team.NamespaceGrants;
import dev.drover.core.team.Teams;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.placement.rules.PodTemplateReferences;
import dev.drover.spi.Policy;
import dev.drover.state.HubQueries;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Hashes the versions of the hub objects from which a policy's copies are rendered, by kind. Drover puts the digests
 * into the policy's status, and {@code drover wait} computes them again to tell whether that status is up to date.
 */
public record PolicyInputDigester(HubQueries hub, PlacementIndex placements) {
    /** The field of a policy's status that holds the digests. */
    public static final String STATUS_FIELD = "observedVersions";

    private static final int DIGEST_LENGTH = 16;

    /** Joins the two kinds in the name of a digest of dependencies, as in {@code Secret/Deployment.apps}. */
    private static final String NAMED_BY = "/";

    /** The kinds that decide which edges a policy has, and in which namespaces its rules count. */
    private static final List<Kind> SCOPE_KINDS = List.of(Kind.EDGE, Kind.EDGE_GRANT, Kind.NAMESPACE);

    /** Whether a policy's digests can depend on objects of a kind. */
    public boolean dependsOn(Policy policy, ApiResource resource) {
        Kind kind = resource.kind();
        if (policy.key().is(kind) || SCOPE_KINDS.contains(kind)) {
            return true;
        }
        boolean isTeams = Teams.isTeamPolicy(policy.key());
        boolean mayBeInput = policy.mightSelect(resource)
                || (policy.sendsDependencies() && PodTemplateReferences.canBeDependency(kind))
                || (policy.restartsOnChange() && PodTemplateReferences.isSettingKind(kind));
        return isTeams
                ? mayBeInput && resource.isNamespaced()
                : mayBeInput || (kind.equals(Kind.SECRET) && areHelmRecordsConsulted());
    }

    /** Helm's record of a release, which is a Secret, can decide which Propagations select an object. */
    private boolean areHelmRecordsConsulted() {
        return hub.policies().values().stream()
                .anyMatch(policy -> !Teams.isTeamPolicy(policy.key())
                        && !policy.helmReleases().isEmpty());
    }

    /** The names of the digests that can be computed from the objects of these kinds alone. */
    public static Set<String> namesComputableFrom(ObjectKey policy, Set<Kind> kinds) {
        Set<String> names = kinds.stream().map(Kind::toString).collect(Collectors.toCollection(HashSet::new));
        if (Teams.isTeamPolicy(policy)) {
            kinds.stream()
                    .filter(PodTemplateReferences::canBeDependency)
                    .forEach(named -> kinds.forEach(workload -> names.add(named + NAMED_BY + workload)));
            if (!kinds.containsAll(SCOPE_KINDS)) {
                names.remove(Kind.EDGE.toString());
            }
        }
        return names;
    }

    /** The kind of the objects that the digest of this name covers. */
    public static Kind kindOf(String name) {
        return Kind.parse(name.split(NAMED_BY, 2)[0]);
    }

    /** The digests of a policy's inputs, by name. The candidates must include every object that the policy selects. */
    public Map<String, String> digests(Policy policy, Collection<ObjectKey> candidates) {
        return Teams.isTeamPolicy(policy.key()) ? teamDigests(policy, candidates) : adminDigests(policy, candidates);
    }

    /**
     * One digest for each kind that has any input. The inputs are the policy, those of the candidates that it selects,
     * their Namespaces, the other policies that select them, and the edges that it could choose, with their values.
     * Under {@code restartOnChange}, the ConfigMaps and Secrets that a selected object names count as selected.
     */
    private Map<String, String> adminDigests(Policy policy, Collection<ObjectKey> candidates) {
        Set<ObjectKey> inputs = new HashSet<>(Set.of(policy.key()));
        for (ObjectKey key : candidates) {
            if (placements.policyMatches().of(key).matchOf(policy.key()) == MatchResult.YES) {
                addWithPolicies(policy, key, inputs);
                inputs.add(ObjectKey.ofNamespace(key.namespace()));
                hub.get(key).filter(any -> policy.restartsOnChange()).stream()
                        .flatMap(object -> PodTemplateReferences.of(object).stream())
                        .filter(PodTemplateReferences::isSetting)
                        .filter(setting -> hub.get(setting).isPresent())
                        .forEach(setting -> addWithPolicies(policy, setting, inputs));
            }
        }
        boolean sendsSecrets = inputs.stream().anyMatch(key -> key.is(Kind.SECRET)); // No other copy takes values.
        for (EdgeClusterSpec edge : hub.edges()) {
            if (policy.mightChoose(edge)) {
                inputs.add(ObjectKey.ofEdge(edge.name()));
                edge.valuesSecret().filter(any -> sendsSecrets).ifPresent(inputs::add);
            }
        }
        return inputs.stream()
                .flatMap(key -> hub.get(key).stream())
                .collect(Collectors.groupingBy(
                        object -> object.key().kind().toString(),
                        Collectors.collectingAndThen(Collectors.toList(), this::digest)));
    }

    /**
     * A team may be unable to list some kinds, so each digest needs no kinds but those in its name, and the team's
     * policies. The other policies that select an object count under that object's kind. An object that is an input
     * only because a pod template names it counts under both its own kind and the workload's.
     */
    private Map<String, String> teamDigests(Policy policy, Collection<ObjectKey> candidates) {
        Map<String, Set<ObjectKey>> inputs = new HashMap<>();
        Function<String, Set<ObjectKey>> under = name -> inputs.computeIfAbsent(name, same -> new HashSet<>());
        under.apply(policy.key().kind().toString()).add(policy.key());
        for (ObjectKey key : candidates) {
            if (isSelectedByRule(policy, key)) {
                addWithPolicies(policy, key, under.apply(key.kind().toString()));
                for (ObjectKey named : inputsNamedBy(policy, key)) {
                    addWithPolicies(policy, named, under.apply(named.kind() + NAMED_BY + key.kind()));
                }
            }
        }
        NamespaceGrants grants = hub.grantsOf(policy.key().namespace());
        hub.edges().stream()
                .filter(edge -> !grants.on(edge).isDenied() && policy.mightChoose(edge))
                .forEach(edge -> under.apply(Kind.EDGE.toString()).add(ObjectKey.ofEdge(edge.name())));
        Map<String, String> digests = new HashMap<>();
        inputs.forEach((name, keys) -> digests.put(
                name, digest(keys.stream().flatMap(key -> hub.get(key).stream()).toList())));
        return digests;
    }

    private boolean isSelectedByRule(Policy policy, ObjectKey key) {
        MatchingPolicies matches = placements.policyMatches().of(key);
        return matches.matchOf(policy.key()) == MatchResult.YES
                && !matches.neededBy().contains(policy.key());
    }

    /** The dependencies and the settings of a workload that are inputs of the policy, though no rule selects them. */
    private List<ObjectKey> inputsNamedBy(Policy policy, ObjectKey workload) {
        return hub.get(workload).filter(any -> policy.sendsDependencies() || policy.restartsOnChange()).stream()
                .flatMap(object -> PodTemplateReferences.of(object).stream())
                .filter(named -> hub.get(named).isPresent() && !isSelectedByRule(policy, named))
                .filter(named -> (policy.restartsOnChange() && PodTemplateReferences.isSetting(named))
                        || placements.policyMatches().of(named).matchOf(policy.key()) == MatchResult.YES)
                .toList();
    }

    /** Adds an object, and the policies of the same kind as this one whose rules select it. */
    private void addWithPolicies(Policy policy, ObjectKey key, Set<ObjectKey> inputs) {
        MatchingPolicies matches = placements.policyMatches().of(key);
        inputs.add(key);
        matches.matching().stream()
                .map(Policy::key)
                .filter(other ->
                        other.is(policy.key().kind()) && !matches.neededBy().contains(other))
                .forEach(inputs::add);
    }

    /** A version that changes with each edit, and not with a status write. It reveals nothing of a Secret's value. */
    private String version(HubObject object) {
        Kind kind = object.key().kind();
        if (hub.hasStatusSubresource(kind)) {
            return object.revision() + object.generation();
        }
        // The status of a custom kind without that subresource raises the generation and the resource version.
        return object.generation() > 0 && !kind.equals(Kind.SECRET)
                ? object.revision()
                : object.uid() + object.resourceVersion();
    }

    private String digest(List<HubObject> objects) {
        String versions = objects.stream().map(this::version).sorted().collect(Collectors.joining(","));
        return new CanonicalJson(versions).hash().substring(0, DIGEST_LENGTH);
    }
}
