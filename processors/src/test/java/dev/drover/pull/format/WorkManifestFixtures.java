package dev.drover.pull.format;

import static dev.drover.Fixtures.REFUSE;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.put;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.kube.ApiRequest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds manifests, and the ManifestWorks and reports that carry them. */
public final class WorkManifestFixtures {
    private WorkManifestFixtures() {}

    static DesiredState.Put desired(String name, String colour) {
        return put(object("ConfigMap/shop/" + name, "data: {colour: '" + colour + "'}"), REFUSE);
    }

    public static WorkManifest manifest(String name, String colour) {
        return WorkManifest.of(desired(name, colour));
    }

    static ObservedCopy observed(DesiredState.Put put, DeletionPolicy removal) {
        return new ObservedCopy(
                ObjectKey.of(put.body().tree()),
                "",
                new ObservedCopy.SpecDigest("", put.hash(), removal, CanonicalJson.EMPTY, false),
                List.of(),
                new ObservedCopy.StatusDigest(CanonicalJson.EMPTY, 0, true, null),
                new ObservedCopy.Provenance(0, "", Fixtures.TAGS),
                0);
    }

    static AgentCopyStatus inSync(WorkManifest manifest) {
        return new AgentCopyStatus(
                manifest.key(),
                manifest.digest(),
                true,
                null,
                observed(manifest.put(), DeletionPolicy.DELETE),
                null,
                "");
    }

    /** A work with this status, as it is read from the hub. */
    static ManifestWork work(List<WorkManifest> manifests, JsonNode status) {
        ObjectNode object = object("ManifestWork.work.open-cluster-management.io/drover-edge-a/copies-1", "{}");
        object.set("spec", ManifestWork.spec(manifests));
        return ManifestWork.read(object.set("status", status), null, new ValueInterner());
    }

    static ObjectNode status(List<WorkManifest> manifests, AgentCopyStatus... statuses) {
        Map<ObjectKey, AgentCopyStatus> all =
                Stream.of(statuses).collect(Collectors.toMap(AgentCopyStatus::key, each -> each));
        ApiRequest request = ManifestWorkStatusCodec.write("a", work(manifests, Json.object()), all, Instant.EPOCH);
        return (ObjectNode) Json.parse(request.body()).path("status");
    }
}
