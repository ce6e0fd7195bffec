package dev.drover.pull.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.UnsearchedKinds;
import dev.drover.kube.ApiRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The payload of an agent's Lease: everything that the agent reports outside the status of a ManifestWork. It is a
 * stored format, and comes from a party that the hub trusts less than itself.
 *
 * @param health of the edge, as the agent finds it. It is Ready only once the agent's reports are up to date
 * @param count the highest value of the hub's counter that the agent has applied, or has seen on a copy
 * @param serial of the last index that the agent has applied
 * @param hasLeft whether the edge is being unjoined, and its ledger and cache are gone
 * @param kinds the kinds in the edge's ledger or in the mailbox
 */
public record AgentHeartbeat(
        Identity identity,
        EdgeHealth health,
        long count,
        long serial,
        boolean hasLeft,
        Map<Kind, ServedKind> kinds,
        Inventory inventory) {
    /** The most copies outside any ManifestWork that one heartbeat reports. */
    public static final int MAX_UNLISTED = 2000;

    private static final String FORMAT = "1";
    private static final String HEARTBEAT_ANNOTATION = "drover.dev/agent";
    private static final String UNLISTED_ANNOTATION = "drover.dev/strays";
    private static final long HIGHEST_SERIAL = 1L << 50;
    private static final Pattern REASON = Pattern.compile("[A-Za-z]{1,63}");
    private static final Pattern NAME = Pattern.compile("[-+._()A-Za-z0-9 ]{0,253}");
    private static final DateTimeFormatter MICRO_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);

    /**
     * Which agent is reporting, and for which hub and cluster.
     *
     * @param hub the id of the hub that the agent works for; empty before its first index
     * @param cluster the UID of the edge's kube-system Namespace
     * @param servedBy the EdgeCluster that the edge's ledger names, if that is not the agent's own
     */
    public record Identity(
            String agentVersion, String kubernetesVersion, String hub, String cluster, String servedBy) {}

    /**
     * How the edge's API server serves a kind.
     *
     * @param versions empty if the edge does not serve the kind
     * @param plural only for a kind that a CRD defines on the hub
     * @param problem why the kind cannot be listed
     */
    public record ServedKind(
            List<String> versions,
            boolean isCustom,
            String plural,
            @Nullable Problem problem) {}

    /**
     * What the edge holds beyond the manifests of its mailbox.
     *
     * @param indexId the index against which the agent took this inventory
     * @param unlisted first the copies that the index withdraws and that still exist, then those that it does not
     *     mention
     * @param hasMore whether there were more unlisted copies than fit
     * @param idleJobs the hub UIDs of the Jobs that only the ledger still has
     * @param hasLostJobs whether the ledger has lost its Job records, so that the index must name the started Jobs
     */
    public record Inventory(
            String indexId,
            List<AgentCopyStatus> unlisted,
            boolean hasMore,
            List<String> idleJobs,
            boolean hasLostJobs,
            UnsearchedKinds unsearched) {
        public static final Inventory NONE = new Inventory("", List.of(), List.of());

        public Inventory(String indexId, List<AgentCopyStatus> unlisted, List<String> idleJobs) {
            this(indexId, unlisted, false, idleJobs, false, UnsearchedKinds.NONE);
        }

        /** Whether a copy's absence from {@code unlisted} proves that the copy is gone. */
        public boolean covers(ObjectKey key, MailboxIndex index) {
            return !hasMore
                    || (index.removals().containsKey(key)
                            && !unlisted.isEmpty()
                            && !index.removals()
                                    .containsKey(
                                            unlisted.get(unlisted.size() - 1).key()));
        }
    }

    /** This heartbeat without the fields that change with each index. */
    public AgentHeartbeat withoutProgress() {
        return new AgentHeartbeat(
                identity,
                health,
                0,
                0,
                hasLeft,
                kinds,
                new Inventory(
                        "",
                        inventory.unlisted(),
                        false,
                        inventory.idleJobs(),
                        inventory.hasLostJobs(),
                        inventory.unsearched()));
    }

    /** A hash of every part of a Lease that {@link #read} uses. */
    public static String payloadHash(JsonNode lease) {
        return new CanonicalJson(Ownership.annotation(lease, HEARTBEAT_ANNOTATION)
                        + Ownership.annotation(lease, UNLISTED_ANNOTATION))
                .hash();
    }

    public static AgentHeartbeat read(JsonNode lease) {
        JsonNode payload = Json.tryParse(Ownership.annotation(lease, HEARTBEAT_ANNOTATION));
        Identity identity = new Identity(
                name(payload, "agentVersion"),
                name(payload, "kubernetesVersion"),
                name(payload, "hub"),
                name(payload, "cluster"),
                name(payload, "servedBy"));
        if (!payload.path("format").asText().equals(FORMAT)) {
            EdgeHealth unknown = new EdgeHealth(
                    EdgeHealth.State.DOWN,
                    "UnknownFormat",
                    "its agent's Lease is in a format that Drover does not know");
            return new AgentHeartbeat(identity, unknown, 0, 0, false, Map.of(), Inventory.NONE);
        }
        Map<Kind, ServedKind> kinds = new HashMap<>();
        payload.path("kinds")
                .forEachEntry((kind, served) -> kinds.put(
                        Kind.parse(kind),
                        new ServedKind(
                                Json.strings(served.path("versions")),
                                served.path("custom").asBoolean(),
                                served.path("plural").asText(),
                                AgentCopyStatus.problem(served.path("problem")))));
        kinds.keySet().removeIf(kind -> !MailboxCodecs.isValidKind(kind));
        Optional<List<AgentCopyStatus>> unlisted =
                UnlistedCopiesCodec.unpack(Ownership.annotation(lease, UNLISTED_ANNOTATION));
        return new AgentHeartbeat(
                identity,
                health(payload),
                payload.path("count").asLong(),
                Math.min(payload.path("serial").asLong(), HIGHEST_SERIAL),
                payload.path("left").asBoolean(),
                Map.copyOf(kinds),
                new Inventory(
                        unlisted.isPresent() ? payload.path("completed").asText() : "",
                        unlisted.orElse(List.of()),
                        payload.path("more").asBoolean(),
                        Json.strings(payload.path("idleJobs")),
                        payload.path("jobsLost").asBoolean(),
                        new UnsearchedKinds(
                                MessageText.oneLine(payload.path("unsearched").asText()),
                                MessageText.oneLine(payload.path("forbidden").asText()))));
    }

    private static String name(JsonNode payload, String field) {
        return Optional.of(payload.path(field).asText())
                .filter(NAME.asMatchPredicate())
                .orElse("");
    }

    private static EdgeHealth health(JsonNode payload) {
        EdgeHealth.State state = Stream.of(EdgeHealth.State.values())
                .filter(each -> each.name().equals(payload.path("state").asText()))
                .findFirst()
                .orElse(EdgeHealth.State.DOWN);
        String reason = payload.path("reason").asText();
        return state == EdgeHealth.State.READY
                ? EdgeHealth.READY
                : new EdgeHealth(
                        state,
                        REASON.matcher(reason).matches() ? reason : ProblemReason.UNREACHABLE.text(),
                        MessageText.oneLine(payload.path("message").asText()));
    }

    /** The request that creates or renews the Lease. The time is the edge's, and only makes each renewal a change. */
    public ApiRequest renew(String edge, String holder, Duration span, Instant now) {
        List<AgentCopyStatus> reported =
                inventory.unlisted().stream().limit(MAX_UNLISTED).toList();
        Optional<String> packed = UnlistedCopiesCodec.pack(reported);
        while (packed.isEmpty()) {
            reported = reported.subList(0, reported.size() / 2);
            packed = UnlistedCopiesCodec.pack(reported);
        }
        ObjectNode lease =
                Json.object().put("apiVersion", "coordination.k8s.io/v1").put("kind", "Lease");
        ObjectNode metadata = lease.putObject("metadata").put("name", MailboxNames.AGENT);
        metadata.putObject("labels").put(MailboxNames.LEASE_LABEL, "true");
        metadata.set(
                "annotations",
                MailboxCodecs.withoutEmptyFields(Json.object()
                        .put(
                                HEARTBEAT_ANNOTATION,
                                Json.write(write(
                                        reported.size() == inventory.unlisted().size())))
                        .put(UNLISTED_ANNOTATION, packed.get())));
        lease.putObject("spec")
                .put("holderIdentity", holder)
                .put("leaseDurationSeconds", span.toSeconds())
                .put("renewTime", MICRO_TIME.format(now));
        return ApiRequest.apply(MailboxNames.object(MailboxNames.LEASES, edge, MailboxNames.AGENT), lease);
    }

    private ObjectNode write(boolean isComplete) {
        ObjectNode payload = Json.object()
                .put("format", FORMAT)
                .put("agentVersion", identity.agentVersion())
                .put("kubernetesVersion", identity.kubernetesVersion())
                .put("hub", identity.hub())
                .put("cluster", identity.cluster())
                .put("servedBy", identity.servedBy())
                .put("state", health.state().name())
                .put("count", count)
                .put("serial", serial)
                .put("left", hasLeft)
                .put("completed", inventory.indexId())
                .put("jobsLost", inventory.hasLostJobs())
                .put("unsearched", inventory.unsearched().failures())
                .put("forbidden", inventory.unsearched().forbidden())
                .put("more", !isComplete);
        if (!health.is(EdgeHealth.State.READY)) {
            payload.put("reason", health.reason()).put("message", health.message());
        }
        inventory.idleJobs().forEach(payload.putArray("idleJobs")::add);
        kinds.forEach((kind, served) -> {
            ObjectNode entry = Json.object()
                    .put("custom", served.isCustom())
                    .put("plural", served.plural())
                    .set("problem", AgentCopyStatus.write(served.problem()));
            served.versions().forEach(entry.putArray("versions")::add);
            payload.withObjectProperty("kinds").set(kind.toString(), MailboxCodecs.withoutEmptyFields(entry));
        });
        return MailboxCodecs.withoutEmptyFields(payload);
    }
}
