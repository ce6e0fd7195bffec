package dev.drover.pull.format;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiResource;
import dev.drover.core.HeaderCases;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.WireName;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One API request that writes to a mailbox. Each is safe to repeat, and builds its body only when it is sent. */
@HeaderCases("DroverMailboxWrite")
public sealed interface MailboxWrite {
    /** What the hub made of a write. The constants are spelled as the label values of a metric. */
    @HeaderCases("DroverMailboxOutcome")
    enum Outcome {
        Written,
        Unanswered,
        Refused;

        public static Outcome of(ApiResponse response) {
            return response.isOk() ? Written : response.isOutage() ? Unanswered : Refused;
        }
    }

    ApiRequest request(String edge);

    /** The writes that are due, in order. If there are none, the delay says when to plan again without an event. */
    record Batch(List<MailboxWrite> writes, @Nullable Duration requeueAfter) {
        public static final Batch NONE = of(List.of());

        public static Batch of(List<MailboxWrite> writes) {
            return new Batch(writes, null);
        }

        public static Batch after(Duration delay) {
            return new Batch(List.of(), delay);
        }
    }

    /** {@code changed} has the manifests that the stored ManifestWork lacks. */
    @WireName("PutWork")
    record PutWork(String name, boolean exists, List<WorkManifest> manifests, List<WorkManifest> changed)
            implements MailboxWrite {
        @Override
        public ApiRequest request(String edge) {
            return put(MailboxNames.WORKS, edge, name, exists, ManifestWork.spec(manifests));
        }
    }

    @WireName("DropWork")
    record DeleteWork(ManifestWork work) implements MailboxWrite {
        @Override
        public ApiRequest request(String edge) {
            return ApiRequest.delete(MailboxNames.object(MailboxNames.WORKS, edge, work.name()));
        }
    }

    @WireName("PutIndex")
    record PutIndex(MailboxIndex index, boolean exists) implements MailboxWrite {
        @Override
        public ApiRequest request(String edge) {
            return put(MailboxNames.INDEXES, edge, MailboxNames.INDEX, exists, index.spec());
        }
    }

    /** Creates a part of the {@link MailboxResources}. */
    @WireName("Build")
    record CreateResource(ApiRequest create) implements MailboxWrite {
        @Override
        public ApiRequest request(String edge) {
            return create;
        }
    }

    /** Deletes an agent's RoleBinding, unless that has changed since it was cached. */
    @WireName("DeleteBinding")
    record DeleteBinding(HubObject binding) implements MailboxWrite {
        @Override
        public ApiRequest request(String edge) {
            String namespace = MailboxNames.namespace(edge);
            String path = ApiPaths.object(binding.apiVersion(), "rolebindings", namespace, MailboxNames.AGENT);
            return ApiRequest.delete(path, binding.uid(), binding.resourceVersion());
        }
    }

    /** An agent's report on the manifests of one ManifestWork. */
    @WireName("Answer")
    record PutStatus(ManifestWork work, Map<ObjectKey, AgentCopyStatus> statuses, Instant now) implements MailboxWrite {
        @Override
        public ApiRequest request(String edge) {
            return ManifestWorkStatusCodec.write(edge, work, statuses, now);
        }
    }

    @WireName("Renew")
    record RenewLease(AgentHeartbeat heartbeat, String holder, Duration leaseDuration, Instant now)
            implements MailboxWrite {
        @Override
        public ApiRequest request(String edge) {
            return heartbeat.renew(edge, holder, leaseDuration, now).withTimeout(Duration.ofSeconds(10));
        }
    }

    /** A merge patch would take the nulls out of the copies, and a precondition would fail on each report. */
    private static ApiRequest put(ApiResource resource, String edge, String name, boolean exists, ObjectNode spec) {
        if (exists) {
            ArrayNode patch = Json.array();
            patch.addObject().put("op", "add").put("path", "/spec").set("value", spec);
            return ApiRequest.jsonPatch(MailboxNames.object(resource, edge, name), patch)
                    .forMetadata();
        }
        ObjectNode object = MailboxCodecs.newObject(resource.kind(), resource.preferredVersion());
        object.set("spec", spec);
        object.putObject("metadata").put("name", name);
        return ApiRequest.create(MailboxNames.collection(resource, edge), object)
                .forMetadata();
    }
}
