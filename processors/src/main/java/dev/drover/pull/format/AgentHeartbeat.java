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
        Map<Kind, Served> kinds,
        Account account) {
    /** So many copies that no ManifestWork names are told of at a time. */
    public static final int MOST_STRAYS = 2000;

    private static final String FORMAT = "1";
    private static final String NOTE = "drover.dev/agent";
    private static final String STRAYS = "drover.dev/strays";
    private static final long HIGHEST_SERIAL = 1L << 50;
    private static final Pattern WORD = Pattern.compile("[A-Za-z]{1,63}");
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
    public record Served(
            List<String> versions,
            boolean isCustom,
            String plural,
            @Nullable Problem problem) {}

    /**
     * What the edge holds beyond a mailbox's letters.
     *
     * @param completed the id of the index that this was worked out against
     * @param strays first the copies that it withdraws and that are still there, then those that it does not mention
     * @param hasMore whether there were more of those than fit
     * @param idleJobs the hub UIDs of the Jobs that only the ledger still has
     * @param hasLostJobs whether the ledger has lost its runs of Jobs, so that the index is to name the started ones
     */
    public record Account(
            String completed,
            List<AgentCopyStatus> strays,
            boolean hasMore,
            List<String> idleJobs,
            boolean hasLostJobs,
            UnsearchedKinds unsearched) {
        public static final Account NONE = new Account("", List.of(), List.of());

        public Account(String completed, List<AgentCopyStatus> strays, List<String> idleJobs) {
            this(completed, strays, false, idleJobs, false, UnsearchedKinds.NONE);
        }

        /** Whether a copy that is not among the strays is thereby known to be gone. */
        public boolean covers(ObjectKey key, MailboxIndex index) {
            return !hasMore
                    || (index.removals().containsKey(key)
                            && !strays.isEmpty()
                            && !index.removals()
                                    .containsKey(strays.get(strays.size() - 1).key()));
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
                new Account(
                        "", account.strays(), false, account.idleJobs(), account.hasLostJobs(), account.unsearched()));
    }

    /** All of a Lease that {@link #read} looks at. */
    public static String gist(JsonNode lease) {
        return new CanonicalJson(Ownership.annotation(lease, NOTE) + Ownership.annotation(lease, STRAYS)).hash();
    }

    public static AgentHeartbeat read(JsonNode lease) {
        JsonNode note = Json.tryParse(Ownership.annotation(lease, NOTE));
        Identity identity = new Identity(
                name(note, "agentVersion"),
                name(note, "kubernetesVersion"),
                name(note, "hub"),
                name(note, "cluster"),
                name(note, "servedBy"));
        if (!note.path("format").asText().equals(FORMAT)) {
            EdgeHealth unknown = new EdgeHealth(
                    EdgeHealth.State.DOWN,
                    "UnknownFormat",
                    "its agent's Lease is in a format that Drover does not know");
            return new AgentHeartbeat(identity, unknown, 0, 0, false, Map.of(), Account.NONE);
        }
        Map<Kind, Served> kinds = new HashMap<>();
        note.path("kinds")
                .forEachEntry((kind, served) -> kinds.put(
                        Kind.parse(kind),
                        new Served(
                                Json.strings(served.path("versions")),
                                served.path("custom").asBoolean(),
                                served.path("plural").asText(),
                                AgentCopyStatus.problem(served.path("problem")))));
        kinds.keySet().removeIf(kind -> !MailboxCodecs.isPlausible(kind));
        Optional<List<AgentCopyStatus>> strays = UnlistedCopiesCodec.unpack(Ownership.annotation(lease, STRAYS));
        return new AgentHeartbeat(
                identity,
                health(note),
                note.path("count").asLong(),
                Math.min(note.path("serial").asLong(), HIGHEST_SERIAL),
                note.path("left").asBoolean(),
                Map.copyOf(kinds),
                new Account(
                        strays.isPresent() ? note.path("completed").asText() : "",
                        strays.orElse(List.of()),
                        note.path("more").asBoolean(),
                        Json.strings(note.path("idleJobs")),
                        note.path("jobsLost").asBoolean(),
                        new UnsearchedKinds(
                                MessageText.oneLine(note.path("unsearched").asText()),
                                MessageText.oneLine(note.path("forbidden").asText()))));
    }

    private static String name(JsonNode note, String field) {
        return Optional.of(note.path(field).asText())
                .filter(NAME.asMatchPredicate())
                .orElse("");
    }

    private static EdgeHealth health(JsonNode note) {
        EdgeHealth.State state = Stream.of(EdgeHealth.State.values())
                .filter(each -> each.name().equals(note.path("state").asText()))
                .findFirst()
                .orElse(EdgeHealth.State.DOWN);
        String reason = note.path("reason").asText();
        return state == EdgeHealth.State.READY
                ? EdgeHealth.READY
                : new EdgeHealth(
                        state,
                        WORD.matcher(reason).matches() ? reason : ProblemReason.UNREACHABLE.word(),
                        MessageText.oneLine(note.path("message").asText()));
    }

    /** The request that creates or renews the Lease. The time is the edge's, and only makes each renewal a change. */
    public ApiRequest renew(String edge, String holder, Duration span, Instant now) {
        List<AgentCopyStatus> told =
                account.strays().stream().limit(MOST_STRAYS).toList();
        Optional<String> packed = UnlistedCopiesCodec.pack(told);
        while (packed.isEmpty()) {
            told = told.subList(0, told.size() / 2);
            packed = UnlistedCopiesCodec.pack(told);
        }
        ObjectNode lease =
                Json.object().put("apiVersion", "coordination.k8s.io/v1").put("kind", "Lease");
        ObjectNode metadata = lease.putObject("metadata").put("name", MailboxNames.AGENT);
        metadata.putObject("labels").put(MailboxNames.LEASE_LABEL, "true");
        metadata.set(
                "annotations",
                MailboxCodecs.trimmed(Json.object()
                        .put(
                                NOTE,
                                Json.write(write(told.size() == account.strays().size())))
                        .put(STRAYS, packed.get())));
        lease.putObject("spec")
                .put("holderIdentity", holder)
                .put("leaseDurationSeconds", span.toSeconds())
                .put("renewTime", MICRO_TIME.format(now));
        return ApiRequest.apply(MailboxNames.object(MailboxNames.LEASES, edge, MailboxNames.AGENT), lease);
    }

    private ObjectNode write(boolean isWhole) {
        ObjectNode note = Json.object()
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
                .put("completed", account.completed())
                .put("jobsLost", account.hasLostJobs())
                .put("unsearched", account.unsearched().failures())
                .put("forbidden", account.unsearched().forbidden())
                .put("more", !isWhole);
        if (!health.is(EdgeHealth.State.READY)) {
            note.put("reason", health.reason()).put("message", health.message());
        }
        account.idleJobs().forEach(note.putArray("idleJobs")::add);
        kinds.forEach((kind, served) -> {
            ObjectNode entry = Json.object()
                    .put("custom", served.isCustom())
                    .put("plural", served.plural())
                    .set("problem", AgentCopyStatus.write(served.problem()));
            served.versions().forEach(entry.putArray("versions")::add);
            note.withObjectProperty("kinds").set(kind.toString(), MailboxCodecs.trimmed(entry));
        });
        return MailboxCodecs.trimmed(note);
    }
}
