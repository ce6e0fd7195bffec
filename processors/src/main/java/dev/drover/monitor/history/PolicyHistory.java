package dev.drover.monitor.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.monitor.rules.RolloutMilestones;
import dev.drover.monitor.rules.RolloutMilestones.Milestone;
import dev.drover.monitor.rules.RolloutReport;
import dev.drover.monitor.rules.Since;
import dev.drover.monitor.rules.TimelineEvent;
import dev.drover.monitor.rules.TimelineEvent.EventType;
import dev.drover.monitor.rules.TimelineEvent.Names;
import dev.drover.monitor.rules.TimelineEvent.Topic;
import dev.drover.spi.Policy;
import dev.drover.spi.RevisionHistory;
import dev.drover.spi.RolloutWait;
import dev.drover.state.HubQueries;
import dev.drover.status.rules.RevisionHistoryCodec;
import dev.drover.status.rules.RolloutStatus;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Puts the edits of policies and the steps of their rollouts into the timeline, and records since when each rollout has
 * been in its state. The queue {@code census} records, and any thread may read.
 */
public final class PolicyHistory {
    /** What a rollout's card shows as its state. */
    private record Phase(
            int revision, Optional<RevisionHistory.Undo> undo, int wave, Optional<RolloutWait.Reason> reason) {
        static Phase of(RolloutReport report) {
            return new Phase(
                    report.revision(),
                    report.undo(),
                    report.waitingWave(),
                    report.waiting().map(RolloutWait::reason));
        }
    }

    private record Rollout(Phase phase, Since since, Set<Milestone> reached) {}

    private record Seen(
            HubObject object,
            @Nullable Rollout rollout,
            List<TimelineEvent> revisions,
            @Nullable Since suspended) {}

    private final HubQueries hub;
    private final Timeline timeline;
    private final Map<ObjectKey, Seen> policies = new ConcurrentHashMap<>();
    private boolean hasListed;

    public PolicyHistory(HubQueries hub, Timeline timeline) {
        this.hub = hub;
        this.timeline = timeline;
    }

    /** Empty if the rollout was in another state when it was last recorded. */
    public Optional<Since> since(ObjectKey policy, RolloutReport report) {
        return Optional.ofNullable(policies.get(policy))
                .map(Seen::rollout)
                .filter(rollout -> rollout.phase().equals(Phase.of(report)))
                .map(Rollout::since);
    }

    public Optional<Since> suspendedSince(ObjectKey policy) {
        return Optional.ofNullable(policies.get(policy)).map(Seen::suspended);
    }

    /** An event for each revision that the hub stores. These outlast a restart, and no later event displaces them. */
    public List<TimelineEvent> storedRevisions() {
        return policies.values().stream()
                .flatMap(seen -> seen.revisions().stream())
                .toList();
    }

    /** Compares each policy with that of the last call. */
    public void record(long now) {
        if (!hub.hasListedControlKinds()) {
            return;
        }

        Map<ObjectKey, Policy> present = hub.policies();
        present.forEach((key, policy) -> hub.get(key)
                .ifPresent(object -> record(object, policy.syncOptions().isSuspended(), now)));
        hasListed = true;

        for (ObjectKey key : List.copyOf(policies.keySet())) {
            if (!present.containsKey(key)) {
                policies.remove(key);
                add(EventType.DELETED, key, now);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void record(HubObject policy, boolean isSuspended, long now) {
        Seen before = policies.get(policy.key());
        if (before != null && before.object() == policy && isSuspended == (before.suspended() != null)) {
            return;
        }

        if (hasListed && (before == null || !before.object().uid().equals(policy.uid()))) {
            add(EventType.CREATED, policy.key(), now);
        } else if (before != null && before.object().generation() != policy.generation()) {
            add(EventType.EDITED, policy.key(), now);
        }
        JsonNode status = policy.status().tree();
        Rollout rollout = RolloutReport.read(status)
                .map(report -> hasListed
                        ? advance(policy.key(), before == null ? null : before.rollout(), report, now)
                        : found(policy, report, now))
                .orElse(null);
        Since suspended = before == null || before.suspended() == null ? new Since(now, hasListed) : before.suspended();
        policies.put(
                policy.key(),
                new Seen(policy, rollout, revisions(policy.key(), status), isSuspended ? suspended : null));
    }

    private static List<TimelineEvent> revisions(ObjectKey policy, JsonNode status) {
        Topic topic = new Topic(EventType.ROLLOUT, RolloutMilestones.REVISION, List.of(policy));
        return RevisionHistoryCodec.read(status).revisions().stream()
                .filter(item -> item.created().isAfter(Instant.EPOCH))
                .map(item -> {
                    long time = item.created().toEpochMilli();
                    String text = "Revision " + item.number() + " was stored";
                    return new TimelineEvent(topic, Since.exactly(time), time, Names.NONE, Names.NONE, text);
                })
                .toList();
    }

    /** A rollout as it was at the start. The times of its waves are not stored, so the timeline leaves them out. */
    private static Rollout found(HubObject policy, RolloutReport report, long now) {
        Since since = StoredTimes.trueSince(policy.status().tree(), RolloutStatus.ROLLED_BACK)
                .map(Since::exactly)
                .orElse(Since.atLeast(now));
        return new Rollout(Phase.of(report), since, Set.copyOf(RolloutMilestones.of(report)));
    }

    private Rollout advance(ObjectKey policy, @Nullable Rollout before, RolloutReport report, long now) {
        Phase phase = Phase.of(report);
        List<Milestone> milestones = RolloutMilestones.of(report);
        Set<Milestone> reached = new HashSet<>();
        if (before != null
                && before.phase().revision() == phase.revision()
                && before.phase().undo().equals(phase.undo())) {
            reached.addAll(before.reached());
            reached.removeIf(each -> each.isStop() && !milestones.contains(each));
        }

        for (Milestone milestone : milestones) {
            if (reached.add(milestone)) {
                Topic topic = new Topic(EventType.ROLLOUT, milestone.word(), List.of(policy));
                timeline.add(topic, "", "", Since.exactly(now), milestone.text());
            }
        }
        return new Rollout(
                phase, before != null && before.phase().equals(phase) ? before.since() : Since.exactly(now), reached);
    }

    private void add(EventType type, ObjectKey policy, long now) {
        timeline.add(new Topic(type, "", List.of(policy)), policy.toString(), "", Since.exactly(now), "");
    }
}
