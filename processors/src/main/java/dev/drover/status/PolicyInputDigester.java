package dev.drover.status;

import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.placement.rules.PodTemplateReferences;
import dev.drover.spi.Policy;
import dev.drover.state.HubQueries;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Hashes the versions of the hub objects from which a policy's copies are rendered, by kind. Drover puts the digests
 * into the policy's status, and {@code drover wait} computes them again to tell whether that status is up to date.
 */
public record PolicyInputDigester(HubQueries hub, PlacementIndex placements) {
    /** The field of a policy's status that holds the digests. */
    public static final String STATUS_FIELD = "observedVersions";

    private static final int DIGEST_LENGTH = 16;

    /** Whether a policy's digests can depend on objects of a kind. */
    public boolean dependsOn(Policy policy, ApiResource resource) {
        Kind kind = resource.kind();
        return List.of(policy.key().kind(), Kind.EDGE, Kind.NAMESPACE).contains(kind)
                || policy.mightSelect(resource)
                || (policy.sendsDependencies() && PodTemplateReferences.canBeDependency(kind))
                || (policy.restartsOnChange() && PodTemplateReferences.isSettingKind(kind))
                || (kind.equals(Kind.SECRET) && areHelmRecordsConsulted());
    }

    /** Helm's record of a release, which is a Secret, can decide which policies select an object. */
    private boolean areHelmRecordsConsulted() {
        return hub.policies().values().stream()
                .anyMatch(policy -> !policy.helmReleases().isEmpty());
    }

    /**
     * One digest for each kind that has any input. The inputs are the policy, those of the candidates that it selects,
     * their Namespaces, the other policies that select them, and the edges that it could choose, with their values.
     * Under {@code restartOnChange}, the ConfigMaps and Secrets that a selected object names count as selected.
     */
    public Map<String, String> digests(Policy policy, Collection<ObjectKey> candidates) {
        Set<ObjectKey> inputs = new HashSet<>(Set.of(policy.key()));
        for (ObjectKey key : candidates) {
            if (placements.policyMatches().of(key).matchOf(policy.key()) == MatchResult.YES) {
                addWithPolicies(policy, key, inputs);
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

    private void addWithPolicies(Policy policy, ObjectKey key, Set<ObjectKey> inputs) {
        MatchingPolicies matches = placements.policyMatches().of(key);
        inputs.add(key);
        inputs.add(ObjectKey.ofNamespace(key.namespace()));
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
