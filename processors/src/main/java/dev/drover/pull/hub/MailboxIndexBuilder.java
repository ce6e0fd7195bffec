package dev.drover.pull.hub;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Json;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.HubEpoch;
import dev.drover.core.copy.StartedJob;
import dev.drover.core.team.Teams;
import dev.drover.edge.HubFacts;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxCodecs;
import dev.drover.pull.format.MailboxEntry;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxIndex.HubInfo;
import dev.drover.pull.format.MailboxIndex.WorkRef;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.WorkManifest;
import dev.drover.safety.rules.DeletionBrakes;
import dev.drover.state.BrakeState;
import dev.drover.state.CopyQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.RestoreGuard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Builds the MailboxIndex for the ManifestWorks that a mailbox holds, or for the orders of a gateway edge. */
public record MailboxIndexBuilder(
        HubQueries hub,
        CopyQueries copies,
        RestoreGuard restoreGuard,
        BrakeState brakeState,
        HubFacts hubFacts,
        Duration unreachableAfter) {
    /** The limit for the removals, and for the rules. The rest follow once the agent has dealt with these. */
    private static final int MAX_SECTION_CHARS = 384 * 1024;

    /** A suspended edge has every copy kept at once, though each copy has yet to pass the gates again. */
    MailboxIndex build(
            EdgeClusterSpec edge,
            DesiredMailbox desired,
            List<ManifestWork> works,
            @Nullable AgentHeartbeat heartbeat,
            long serial) {

        Set<ObjectKey> withManifest = new HashSet<>();
        List<WorkRef> entries = new ArrayList<>();
        for (ManifestWork work : works) {
            List<Integer> keep = new ArrayList<>();
            for (int place = 0; place < work.manifests().size(); place++) {
                WorkManifest manifest = work.manifests().get(place);
                withManifest.add(manifest.key());
                if (edge.isSuspended() || isKept(desired, manifest)) {
                    keep.add(place);
                }
            }
            entries.add(new WorkRef(work.name(), work.hash(), List.copyOf(keep)));
        }
        desired.lagging.retainAll(withManifest);
        boolean hasTeamManifests =
                works.stream().flatMap(work -> work.manifests().stream()).anyMatch(WorkManifest::needsImpersonation);
        return buildWithoutWorks(edge, desired, withManifest::contains, hasTeamManifests, heartbeat, serial)
                .with(List.copyOf(entries));
    }

    /** The index for an agent that has a manifest for the copies that pass the test, and for no others. */
    public MailboxIndex buildWithoutWorks(
            EdgeClusterSpec edge,
            DesiredMailbox desired,
            Predicate<ObjectKey> hasManifest,
            boolean hasTeamManifests,
            @Nullable AgentHeartbeat heartbeat,
            long serial) {
        Predicate<ObjectKey> isRemovable = key -> !hasManifest.test(key) && mayBeRemoved(edge, key);
        Map<ObjectKey, MailboxIndex.RemovalRule> rules =
                asManyAsFit(desired, key -> true, MailboxEntry::rule, MailboxIndexBuilder::sizeOf);
        boolean hasTeamCopies = rules.values().stream().anyMatch(MailboxIndex.RemovalRule::isTeams) || hasTeamManifests;
        return new MailboxIndex(
                hub.id(),
                count(heartbeat),
                serial,
                List.of(),
                asManyAsFit(desired, isRemovable, MailboxEntry::removal, remove -> 3),
                rules,
                hubInfo(edge, heartbeat),
                hasTeamCopies);
    }

    /** The index for an agent that has no copy to withdraw, none with a rule, and none of a team. */
    public MailboxIndex buildWithoutEntries(EdgeClusterSpec edge, AgentHeartbeat heartbeat, long serial) {
        return new MailboxIndex(
                hub.id(), count(heartbeat), serial, List.of(), Map.of(), Map.of(), hubInfo(edge, heartbeat), false);
    }

    private static int sizeOf(MailboxIndex.RemovalRule rule) {
        return Json.write(MailboxCodecs.writeKeys(rule.policies())).length() + 40;
    }

    /** A removal that was loaded at the start passes no gate until the agent reports the copy. */
    private boolean mayBeRemoved(EdgeClusterSpec edge, ObjectKey key) {
        return !edge.isSuspended()
                && (!mayBeBraked(edge, key)
                        || copies.get(new CopyKey(edge.name(), key)).isPresent());
    }

    /** Until the agent reports a copy, the copy may be an admin's, or that of the team whose namespace it is in. */
    private boolean mayBeBraked(EdgeClusterSpec edge, ObjectKey key) {
        DeletionBrakes brakes = brakeState.get();
        return !edge.isDraining()
                && !Teams.isBinding(key)
                && (brakes.of(DeletionBrakes.ADMINS).isEngaged()
                        || brakes.of(key.ownNamespace()).isEngaged());
    }

    /** What an index depends on besides the entries, the works and {@link #hubInfo}. */
    public List<Object> holds(EdgeClusterSpec edge) {
        return List.of(edge.isSuspended(), edge.isDraining(), brakeState.get().engagedOwners());
    }

    /** A hold ends only with the manifest that it was lifted for. The earlier manifest may be from a restored hub. */
    private static boolean isKept(DesiredMailbox desired, WorkManifest stored) {
        MailboxEntry entry = desired.of(stored.key());
        if (entry.manifest() != null && entry.manifest().digest().equals(stored.digest())) {
            desired.lagging.remove(stored.key());
        }
        return entry.isKept() || desired.lagging.contains(stored.key());
    }

    private static <T> Map<ObjectKey, T> asManyAsFit(
            DesiredMailbox desired,
            Predicate<ObjectKey> test,
            Function<MailboxEntry, @Nullable T> part,
            ToIntFunction<T> size) {
        Map<ObjectKey, T> all = new TreeMap<>();
        desired.entries.forEach((key, entry) -> Optional.ofNullable(part.apply(entry))
                .filter(any -> test.test(key))
                .ifPresent(value -> all.put(key, value)));
        int left = MAX_SECTION_CHARS;
        Map<ObjectKey, T> fitting = new HashMap<>();
        for (Map.Entry<ObjectKey, T> each : all.entrySet()) {
            left -= each.getKey().id().length() + size.applyAsInt(each.getValue());
            if (left >= 0) {
                fitting.put(each.getKey(), each.getValue());
            }
        }
        return Map.copyOf(fitting);
    }

    /** An agent's count never falls, so the gaps before its last reported count are left out. */
    public HubEpoch count(@Nullable AgentHeartbeat heartbeat) {
        HubEpoch epoch = restoreGuard.saved();
        long reported = heartbeat == null || !heartbeat.isFor(hub.id()) ? 0 : heartbeat.count();
        return new HubEpoch(
                epoch.value(),
                epoch.gaps().stream().filter(gap -> gap.before() > reported).toList());
    }

    /** Whether the agent has seen a value of the counter that this hub never issued, as after a restore. */
    public boolean isAgentAhead(@Nullable AgentHeartbeat heartbeat) {
        return heartbeat != null
                && heartbeat.isFor(hub.id())
                && restoreGuard.saved().isForeign(heartbeat.count());
    }

    public HubInfo hubInfo(EdgeClusterSpec edge, @Nullable AgentHeartbeat heartbeat) {
        String servedBy = heartbeat == null ? "" : heartbeat.identity().servedBy();
        List<String> idle =
                heartbeat == null ? List.of() : heartbeat.inventory().idleJobs();
        String cluster = hubFacts.identity();
        String succeeds = hubFacts.hasEdge(servedBy) == MatchResult.NO ? servedBy : "";
        List<String> deadJobs = idle.isEmpty()
                ? idle
                : idle.stream()
                        .limit(AgentHeartbeat.MAX_UNLISTED)
                        .filter(hubFacts.isJobOnHub().negate())
                        .toList();
        boolean hasLostJobs = heartbeat != null && heartbeat.inventory().hasLostJobs();
        Optional<List<StartedJob>> started = hasLostJobs ? hubFacts.startedJobs(edge.name()) : Optional.empty();
        return new HubInfo(cluster, unreachableAfter, edge.limits(), edge.isUnjoining(), succeeds, deadJobs, started);
    }
}
