package dev.drover.pull.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeHealth;
import dev.drover.core.EdgeHealth.State;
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
import java.util.Set;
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
     * @param impersonates whether the agent writes a team's copies as the team's user
     */
    public record Identity(
            String agentVersion,
            String kubernetesVersion,
            String hub,
            String cluster,
            String servedBy,
            boolean impersonates) {}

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
     * @param unlisted first the remaining copies that the index withdraws, then those that it does not mention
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
            Set<ObjectKey> removed = index.removals().keySet();
            AgentCopyStatus last = unlisted.isEmpty() ? null : unlisted.get(unlisted.size() - 1);
            return !hasMore || (removed.contains(key) && last != null && !removed.contains(last.key()));
        }
    }

    /** Whether the agent works for the hub with this id. */
    public boolean isFor(String hubId) {
        return identity.hub().equals(hubId);
    }

    /** This heartbeat without the fields that change with each index. */
    public AgentHeartbeat withoutProgress() {
        Inventory contents = new Inventory(
                "", inventory.unlisted, false, inventory.idleJobs, inventory.hasLostJobs, inventory.unsearched);
        return new AgentHeartbeat(identity, health, 0, 0, hasLeft, kinds, contents);
    }

    /** This heartbeat with other values for the fields that change with each index. */
    public AgentHeartbeat withProgress(long nextCount, long nextSerial, String indexId) {
        Inventory contents = new Inventory(
                indexId,
                inventory.unlisted,
                inventory.hasMore,
                inventory.idleJobs,
                inventory.hasLostJobs,
                inventory.unsearched);
        return new AgentHeartbeat(
                identity, health, nextCount, Math.min(nextSerial, HIGHEST_SERIAL), hasLeft, kinds, contents);
    }

    /** A hash of every part of a Lease that {@link #read} uses. */
    public static String payloadHash(JsonNode lease) {
        String payload = Ownership.annotation(lease, HEARTBEAT_ANNOTATION);
        return new CanonicalJson(payload + Ownership.annotation(lease, UNLISTED_ANNOTATION)).hash();
    }

    public static AgentHeartbeat read(JsonNode lease) {
        JsonNode payload = Json.tryParse(Ownership.annotation(lease, HEARTBEAT_ANNOTATION));
        Identity identity = new Identity(
                name(payload, "agentVersion"),
                name(payload, "kubernetesVersion"),
                name(payload, "hub"),
                name(payload, "cluster"),
                name(payload, "servedBy"),
                payload.path("impersonates").asBoolean());
        if (!payload.path("format").asText().equals(FORMAT)) {
            EdgeHealth unknown = new EdgeHealth(
                    State.DOWN, "UnknownFormat", "its agent's Lease is in a format that Drover does not know");
            return new AgentHeartbeat(identity, unknown, 0, 0, false, Map.of(), Inventory.NONE);
        }
        Map<Kind, ServedKind> kinds = new HashMap<>();
        payload.path("kinds").forEachEntry((kind, served) -> {
            List<String> versions = Json.strings(served.path("versions"));
            boolean isCustom = served.path("custom").asBoolean();
            String plural = served.path("plural").asText();
            Problem problem = AgentCopyStatus.problem(served.path("problem"));
            kinds.put(Kind.parse(kind), new ServedKind(versions, isCustom, plural, problem));
        });
        kinds.keySet().removeIf(kind -> !MailboxCodecs.isValidKind(kind));
        Optional<List<AgentCopyStatus>> unlisted =
                UnlistedCopiesCodec.unpack(Ownership.annotation(lease, UNLISTED_ANNOTATION));
        Inventory inventory = new Inventory(
                unlisted.isPresent() ? payload.path("completed").asText() : "",
                unlisted.orElse(List.of()),
                payload.path("more").asBoolean(),
                Json.strings(payload.path("idleJobs")),
                payload.path("jobsLost").asBoolean(),
                new UnsearchedKinds(
                        MessageText.oneLine(payload.path("unsearched").asText()),
                        MessageText.oneLine(payload.path("forbidden").asText())));
        long count = payload.path("count").asLong();
        long serial = Math.min(payload.path("serial").asLong(), HIGHEST_SERIAL);
        boolean hasLeft = payload.path("left").asBoolean();
        return new AgentHeartbeat(identity, health(payload), count, serial, hasLeft, Map.copyOf(kinds), inventory);
    }

    private static String name(JsonNode payload, String field) {
        String name = payload.path(field).asText();
        return NAME.matcher(name).matches() ? name : "";
    }

    private static EdgeHealth health(JsonNode payload) {
        State state = Stream.of(State.values())
                .filter(each -> each.name().equals(payload.path("state").asText()))
                .findFirst()
                .orElse(State.DOWN);
        String reported = payload.path("reason").asText();
        String reason = REASON.matcher(reported).matches() ? reported : ProblemReason.UNREACHABLE.text();
        String message = MessageText.oneLine(payload.path("message").asText());
        return state == State.READY ? EdgeHealth.READY : new EdgeHealth(state, reason, message);
    }

    /** The annotations of a Lease with this payload. The gateway's heartbeat message has the same. */
    public ObjectNode annotations() {
        List<AgentCopyStatus> reported =
                inventory.unlisted().stream().limit(MAX_UNLISTED).toList();
        Optional<String> packed = UnlistedCopiesCodec.pack(reported);
        while (packed.isEmpty()) {
            reported = reported.subList(0, reported.size() / 2);
            packed = UnlistedCopiesCodec.pack(reported);
        }
        String payload = Json.write(write(
                !inventory.hasMore() && reported.size() == inventory.unlisted().size()));
        return MailboxCodecs.withoutEmptyFields(
                Json.object().put(HEARTBEAT_ANNOTATION, payload).put(UNLISTED_ANNOTATION, packed.get()));
    }

    /** The request that creates or renews the Lease. The time is the edge's, and only makes each renewal a change. */
    public ApiRequest renew(String edge, String holder, Duration span, Instant now) {
        ObjectNode lease = MailboxCodecs.newObject(MailboxNames.LEASES.kind(), "v1");
        ObjectNode metadata = lease.putObject("metadata").put("name", MailboxNames.AGENT);
        metadata.putObject("labels").put(MailboxNames.LEASE_LABEL, "true");
        metadata.set("annotations", annotations());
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
                .put("impersonates", identity.impersonates())
                .put("state", health.state().name())
                .put("count", count)
                .put("serial", serial)
                .put("left", hasLeft)
                .put("completed", inventory.indexId())
                .put("jobsLost", inventory.hasLostJobs())
                .put("unsearched", inventory.unsearched().failures())
                .put("forbidden", inventory.unsearched().forbidden())
                .put("more", !isComplete);
        if (!health.is(State.READY)) {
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
