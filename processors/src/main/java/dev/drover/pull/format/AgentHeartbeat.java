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
import dev.drover.kube.http.ApiRequest;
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
 * What an agent's Lease says beside being renewed: all that belongs to no ManifestWork. It is a stored format, and
 * comes from a less trusted party.
 *
 * @param health of the edge, as the agent finds it. It is Ready only once the agent's reports are up to date
 * @param count the highest of the hub's counts that the agent has obeyed, or has seen on a copy
 * @param serial of the last index that it has obeyed
 * @param hasLeft whether the edge is being unjoined, and its ledger and cache are gone
 * @param kinds those that the edge's ledger or the mailbox has
 */
public record AgentHeartbeat(
        Identity identity,
        EdgeHealth health,
        long count,
        long serial,
        boolean hasLeft,
        Map<Kind, ServedKind> kinds,
        Inventory inventory) {
    /** So many copies that no ManifestWork names are told of at a time. */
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
     * Who speaks.
     *
     * @param hub the id of the hub that the agent works for; empty before its first index
     * @param cluster the UID of the edge's kube-system Namespace
     * @param servedBy the EdgeCluster that the edge's ledger names, if that is another
     */
    public record Identity(
            String agentVersion, String kubernetesVersion, String hub, String cluster, String servedBy) {}

    /**
     * How the edge has a kind.
     *
     * @param versions none if it does not serve it
     * @param plural only of a kind that a CRD defined on the hub
     * @param problem why it cannot be listed
     */
    public record ServedKind(
            List<String> versions,
            boolean isCustom,
            String plural,
            @Nullable Problem problem) {}

    /**
     * What the edge holds beyond a mailbox's letters.
     *
     * @param indexId the id of the index that this was worked out against
     * @param unlisted first the copies that it withdraws and that are still there, then those that it does not mention
     * @param hasMore whether there were more of those than fit
     * @param idleJobs the hub UIDs of the Jobs that only the ledger still has
     * @param hasLostJobs whether the ledger has lost its runs of Jobs, so that the index is to name the started ones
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

        /** Whether a copy that is not among the strays is thereby known to be gone. */
        public boolean covers(ObjectKey key, MailboxIndex index) {
            return !hasMore
                    || (index.removals().containsKey(key)
                            && !unlisted.isEmpty()
                            && !index.removals()
                                    .containsKey(
                                            unlisted.get(unlisted.size() - 1).key()));
        }
    }

    /** Without what changes with each index. */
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

    /** All of a Lease that {@link #read} looks at. */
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
                        REASON.matcher(reason).matches() ? reason : ProblemReason.UNREACHABLE.word(),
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
