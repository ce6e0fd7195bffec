package dev.drover.pull.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.state.CopyIndex;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One ManifestWork of a mailbox, parsed from the object on the hub.
 *
 * @param specVersion its UID and generation, which change whenever its spec does
 * @param hash of its manifests, as the index lists it
 * @param statuses the agent's reports, only for this work's own manifests
 * @param conditions as the agent last wrote them
 */
public record ManifestWork(
        String name,
        SpecVersion specVersion,
        long version,
        String hash,
        List<WorkManifest> manifests,
        Map<ObjectKey, AgentCopyStatus> statuses,
        CanonicalJson conditions) {
    private static final int MAX_CONDITIONS_CHARS = 2048;

    public record SpecVersion(String uid, long generation) {
        public static SpecVersion of(JsonNode object) {
            long generation = object.at("/metadata/generation").asLong();
            return new SpecVersion(object.at("/metadata/uid").asText(), generation);
        }
    }

    /** Modifies the given tree. Manifests that are unchanged since {@code earlier} are not parsed again. */
    public static ManifestWork read(ObjectNode object, @Nullable ManifestWork earlier, ValueInterner interner) {
        SpecVersion specVersion = SpecVersion.of(object);
        JsonNode workload = object.at("/spec/workload");
        String hash = CanonicalJson.of(workload).hash();
        List<WorkManifest> manifests = earlier != null && earlier.hash.equals(hash)
                ? earlier.manifests
                : workload.path("manifests")
                        .valueStream()
                        .flatMap(manifest -> WorkManifest.read(manifest).stream())
                        .map(interner::intern)
                        .toList();
        JsonNode status = object.path("status");
        CanonicalJson conditions = CanonicalJson.of(Json.object().set("conditions", status.path("conditions")));
        return new ManifestWork(
                object.at("/metadata/name").asText(),
                specVersion,
                CopyIndex.versionOf(object.at("/metadata/resourceVersion").asText()),
                hash,
                manifests,
                ManifestWorkStatusCodec.read(status, manifests, interner),
                conditions.text().length() > MAX_CONDITIONS_CHARS ? CanonicalJson.EMPTY : conditions);
    }

    /** A work that only an agent has, which packs the manifests from the gateway itself. */
    public static ManifestWork of(String name, List<WorkManifest> manifests) {
        String hash = CanonicalJson.of(spec(manifests).path("workload")).hash();
        return new ManifestWork(name, new SpecVersion("", 0), 0, hash, manifests, Map.of(), CanonicalJson.EMPTY);
    }

    /** A work that was read from the offline cache has no name. */
    public ManifestWork named(String nextName) {
        return new ManifestWork(nextName, specVersion, version, hash, manifests, statuses, conditions);
    }

    /** This work with other reports, in a later version. */
    public ManifestWork with(long nextVersion, Map<ObjectKey, AgentCopyStatus> nextStatuses) {
        return new ManifestWork(name, specVersion, nextVersion, hash, manifests, nextStatuses, conditions);
    }

    /** The spec for these manifests. Its deleteOption keeps any other project's agent from deleting the copies. */
    public static ObjectNode spec(List<WorkManifest> manifests) {
        ObjectNode spec = Json.object();
        spec.putObject("deleteOption").put("propagationPolicy", "Orphan");
        ArrayNode array = spec.putObject("workload").putArray("manifests");
        manifests.forEach(manifest -> array.add(manifest.toJson()));
        return spec;
    }

    /** The copies that these works have manifests for. */
    public static Set<ObjectKey> keys(Collection<ManifestWork> works) {
        return works.stream()
                .flatMap(work -> work.manifests.stream())
                .map(WorkManifest::key)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** Whether the status is about the current generation. */
    public boolean isStatusCurrent() {
        return conditions.tree().at("/conditions/0/observedGeneration").asLong() == specVersion.generation();
    }
}
