package dev.drover.pull.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec.Limits;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState.Remove;
import dev.drover.core.copy.HubEpoch;
import dev.drover.core.copy.RemovalMode;
import dev.drover.core.copy.StartedJob;
import dev.drover.core.team.Teams;
import dev.drover.state.CopyIndex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The spec of a MailboxIndex, which lists a mailbox's ManifestWorks with their hashes, the copies to keep as they are,
 * and the copies to withdraw. An agent withdraws nothing that the index does not name. It is a stored format.
 *
 * @param hub the hub's id
 * @param count the hub's counter, with those of its gaps in which the agent's last count could lie
 * @param serial rises with each write, since the counter may not
 * @param rules for held copies whose recorded removal rule is out of date
 * @param hasTeamCopies whether the mailbox has a team's copy, which an agent must write as the team's user
 */
public record MailboxIndex(
        String hub,
        HubEpoch count,
        long serial,
        List<WorkRef> works,
        Map<ObjectKey, Remove> removals,
        Map<ObjectKey, RemovalRule> rules,
        HubInfo hubInfo,
        boolean hasTeamCopies) {
    private static final int FORMAT = 1;

    /** Differs only in its number, so that an agent that would write a team's copy with its own rights obeys none. */
    private static final int FORMAT_WITH_TEAMS = 2;

    /** {@code keep} names copies by their positions in the work, so that the hold of a large edge always fits. */
    public record WorkRef(String name, String hash, List<Integer> keep) {}

    public record RemovalRule(DeletionPolicy removal, List<ObjectKey> policies) {
        public boolean isTeams() {
            return Teams.teamOf(policies).isPresent();
        }
    }

    /**
     * What the agent is told of the hub and of its EdgeCluster.
     *
     * @param cluster the UID of the hub's kube-system Namespace
     * @param succeeds an EdgeCluster that the edge's ledger names, and that no longer exists
     * @param deadJobs the UIDs of Jobs that the edge's ledger has, and that the hub no longer has
     * @param startedJobs present only while the agent reports that the edge's ledger has lost its Job records
     */
    public record HubInfo(
            String cluster,
            Duration unreachableAfter,
            Limits limits,
            boolean isLeaving,
            String succeeds,
            List<String> deadJobs,
            Optional<List<StartedJob>> startedJobs) {}

    /**
     * An index as the hub holds it.
     *
     * @param id new with each write
     * @param index null if it is in a format that this version does not know
     */
    public record Stored(String id, long version, @Nullable MailboxIndex index) {
        public static Stored read(JsonNode object) {
            JsonNode spec = object.path("spec");
            String uid = ManifestWork.SpecVersion.of(object).uid();
            String id = new CanonicalJson(uid + object.at("/metadata/generation") + Json.write(spec)).hash();
            long version = CopyIndex.versionOf(Json.text(object.path("metadata"), "resourceVersion"));
            return new Stored(id, version, MailboxIndex.read(spec).orElse(null));
        }
    }

    /** How often an agent renews its Lease, so that three renewals in a row must fail for its edge to be lost. */
    public static Duration renewalInterval(Duration unreachableAfter) {
        return unreachableAfter.dividedBy(4);
    }

    public MailboxIndex with(HubEpoch next) {
        return new MailboxIndex(hub, next, serial, works, removals, rules, hubInfo, hasTeamCopies);
    }

    public MailboxIndex with(List<WorkRef> next) {
        return new MailboxIndex(hub, count, serial, next, removals, rules, hubInfo, hasTeamCopies);
    }

    /** Whether the two indexes differ in nothing but their count and serial. */
    public boolean hasSameContentAs(MailboxIndex other) {
        return equals(new MailboxIndex(
                other.hub,
                count,
                serial,
                other.works,
                other.removals,
                other.rules,
                other.hubInfo,
                other.hasTeamCopies));
    }

    /** Whether this index is from a hub that has lost the index with the given count and serial. */
    public boolean isBehind(long otherCount, long otherSerial) {
        return count.isForeign(otherCount) || (count.value() == otherCount && serial < otherSerial);
    }

    /** Whether the agent that sent this heartbeat will refuse this index. */
    public boolean isBehind(@Nullable AgentHeartbeat heartbeat) {
        return heartbeat != null && heartbeat.isFor(hub) && isBehind(heartbeat.count(), heartbeat.serial());
    }

    public static Optional<MailboxIndex> read(JsonNode spec) {
        int format = spec.path("format").asInt();
        if ((format != FORMAT && format != FORMAT_WITH_TEAMS)
                || spec.path("hub").asText().isEmpty()) {
            return Optional.empty();
        }
        Map<ObjectKey, Remove> removals = new HashMap<>();
        for (RemovalMode mode : RemovalMode.values()) {
            MailboxCodecs.readKeys(spec.path(listOf(mode))).forEach(key -> removals.put(key, new Remove(mode)));
        }
        Map<ObjectKey, RemovalRule> rules = new HashMap<>();
        spec.path("rules")
                .forEachEntry((id, rule) -> ObjectKey.parse(id).ifPresent(key -> rules.put(key, readRule(rule))));
        return Optional.of(new MailboxIndex(
                spec.path("hub").asText(),
                new HubEpoch(spec.path("count").asLong(), HubEpoch.Gap.read(spec.path("gaps"))),
                spec.path("serial").asLong(),
                Json.list(spec.path("works"), MailboxIndex::readWorkRef),
                Map.copyOf(removals),
                Map.copyOf(rules),
                readHubInfo(spec),
                format == FORMAT_WITH_TEAMS));
    }

    /** The field of the spec that lists the copies which are to leave in one way. */
    private static String listOf(RemovalMode mode) {
        return switch (mode) {
            case AS_RECORDED -> "withdraw";
            case RELEASE -> "release";
            case DELETE -> "delete";
        };
    }

    private static RemovalRule readRule(JsonNode rule) {
        DeletionPolicy removal = DeletionPolicy.parse(rule.path("removal").asText());
        return new RemovalRule(removal, MailboxCodecs.readKeys(rule.path("policies")));
    }

    private static HubInfo readHubInfo(JsonNode spec) {
        int concurrency = spec.path("concurrency").asInt();
        return new HubInfo(
                spec.path("cluster").asText(),
                Duration.ofSeconds(
                        Math.max(1, spec.path("unreachableAfterSeconds").asLong())),
                new Limits(concurrency, spec.path("requestsPerSecond").asInt()),
                spec.path("leaving").asBoolean(),
                spec.path("succeeds").asText(),
                Json.strings(spec.path("deadJobs")),
                startedJobs(spec));
    }

    private static Optional<List<StartedJob>> startedJobs(JsonNode spec) {
        List<StartedJob> jobs = new ArrayList<>();
        for (JsonNode job : spec.path("startedJobs")) {
            String uid = job.path(1).asText();
            boolean isComplete = job.path(2).asBoolean();
            ObjectKey.parse(job.path(0).asText()).ifPresent(key -> jobs.add(new StartedJob(key, uid, isComplete)));
        }
        return spec.path("namesStartedJobs").asBoolean() ? Optional.of(List.copyOf(jobs)) : Optional.empty();
    }

    private static WorkRef readWorkRef(JsonNode work) {
        List<Integer> keep = Json.list(work.path("keep"), JsonNode::asInt);
        return new WorkRef(Json.text(work, "name"), Json.text(work, "hash"), keep);
    }

    public ObjectNode spec() {
        ObjectNode spec = Json.object()
                .put("format", hasTeamCopies ? FORMAT_WITH_TEAMS : FORMAT)
                .put("hub", hub)
                .put("count", count.value())
                .put("serial", serial)
                .put("cluster", hubInfo.cluster())
                .put("unreachableAfterSeconds", hubInfo.unreachableAfter().toSeconds())
                .put("concurrency", hubInfo.limits().concurrency())
                .put("requestsPerSecond", hubInfo.limits().requestsPerSecond())
                .put("leaving", hubInfo.isLeaving())
                .put("succeeds", hubInfo.succeeds());
        spec.set("gaps", HubEpoch.Gap.write(count.gaps()));
        hubInfo.deadJobs().forEach(spec.putArray("deadJobs")::add);
        spec.put("namesStartedJobs", hubInfo.startedJobs().isPresent());
        for (StartedJob job : hubInfo.startedJobs().orElse(List.of())) {
            ArrayNode entry = spec.withArrayProperty("startedJobs").addArray();
            entry.add(job.key().id()).add(job.uid()).add(job.isComplete());
        }
        for (WorkRef each : works) {
            ObjectNode work = spec.withArrayProperty("works").addObject();
            work.put("name", each.name()).put("hash", each.hash());
            each.keep().forEach(place -> work.withArrayProperty("keep").add(place));
        }
        new TreeMap<>(removals)
                .forEach((key, remove) ->
                        spec.withArrayProperty(listOf(remove.mode())).add(key.id()));
        rules.forEach((key, rule) -> spec.withObjectProperty("rules")
                .putObject(key.id())
                .put("removal", rule.removal().apiValue())
                .set("policies", MailboxCodecs.writeKeys(rule.policies())));
        return MailboxCodecs.withoutEmptyFields(spec);
    }
}
