package dev.drover.pull.hub;

import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.delivery.rules.PullActionPlanner.AgentResult;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxEntry;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.WorkManifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The orders that one edge's agent is to have, from a mailbox or through the gateway, and the agent's last report on
 * each copy. Callers hold the edge's lock, which {@link DesiredMailboxes} takes.
 */
public final class DesiredMailbox {
    /** A manifest that the hub's API server would not store. */
    record Refusal(String digest, Problem problem, long time) {}

    /** Is told of each entry that changes. */
    @FunctionalInterface
    public interface Listener {
        void onChange(ObjectKey key, MailboxEntry before, MailboxEntry after);
    }

    public final String edge;
    public final Map<ObjectKey, MailboxEntry> entries = new HashMap<>();
    private final Map<ObjectKey, AgentCopyStatus> statuses = new HashMap<>();
    private long statusChars;
    final Map<ObjectKey, Refusal> refusals = new HashMap<>();

    /** The copies that were held at some time since their stored manifest last matched their entry. */
    final Set<ObjectKey> lagging = new HashSet<>();

    /** The hub UIDs of the Jobs that have run on the edge and have no manifest, from the last heartbeat. */
    Set<String> idleJobs = Set.of();

    /** The hash of each ManifestWork that is known to be as Drover wrote it. */
    final Map<String, String> verifiedHashes = new HashMap<>();

    /** Whether the stored mailbox has been read since the start. Until then, no entry is recorded. */
    public boolean isLoaded;

    /** Whether the edge has just switched from another transport, so that any stored mailbox is out of date. */
    public boolean isLeftOver;

    /** Whether the agent has reported that it writes a team's copies as the team's user. */
    boolean impersonates;

    /** Whether an entry has changed since the stored mailbox last matched them all. */
    public boolean isDirty = true;

    /** Why the mailbox cannot be written at all. */
    @Nullable
    Problem writeProblem;

    private Listener listener = (key, before, after) -> {
        if (before.isKept()) {
            lagging.add(key);
        }
    };

    public DesiredMailbox(String edge) {
        this.edge = edge;
    }

    /** Takes the place of {@link #lagging}, for a transport that sends a manifest and its hold in one step. */
    public void reportChangesTo(Listener next) {
        listener = next;
    }

    public @Nullable AgentCopyStatus status(ObjectKey key) {
        return statuses.get(key);
    }

    /** The copies that have a report. */
    Set<ObjectKey> reported() {
        return statuses.keySet();
    }

    /** A null status forgets the report. Returns the report that there was. */
    @Nullable
    AgentCopyStatus putStatus(ObjectKey key, @Nullable AgentCopyStatus next) {
        AgentCopyStatus before = next == null ? statuses.remove(key) : statuses.put(key, next);
        statusChars += (next == null ? 0 : next.size()) - (before == null ? 0 : before.size());
        return before;
    }

    /** About how many characters all the reports have. */
    public long statusChars() {
        return statusChars;
    }

    /** Sets or clears why the orders cannot be sent. Returns whether each copy must show that change. */
    public boolean setWriteProblem(@Nullable Problem problem) {
        boolean hasChanged = (problem == null) != (writeProblem == null);
        writeProblem = problem;
        return hasChanged;
    }

    public MailboxEntry of(ObjectKey key) {
        return entries.getOrDefault(key, MailboxEntry.NONE);
    }

    /** A null entry forgets the copy. */
    public void put(ObjectKey key, @Nullable MailboxEntry next) {
        MailboxEntry after = next == null ? MailboxEntry.NONE : next;
        MailboxEntry before = Objects.requireNonNullElse(
                next == null ? entries.remove(key) : entries.put(key, next), MailboxEntry.NONE);
        if (!before.equals(after)) {
            isDirty = true;
            listener.onChange(key, before, after);
        }
        if (next == null || next.manifest() == null) {
            refusals.remove(key);
        }
    }

    /**
     * Loads the entries from the stored mailbox, so that a restart changes nothing before each copy is reconciled. A
     * mailbox that is left over, or that its agent refuses, is out of date, and the next index must not activate it.
     */
    public void load(ObservedMailbox mailbox, MailboxIndex index, @Nullable AgentHeartbeat heartbeat) {
        List<WorkManifest> manifests = new ArrayList<>();
        Set<ObjectKey> kept = new HashSet<>();
        for (MailboxIndex.WorkRef entry : index.works()) {
            verifiedHashes.put(entry.name(), entry.hash());
            mailbox.find(entry).ifPresent(work -> {
                manifests.addAll(work.manifests());
                MailboxSnapshot.kept(entry, work).forEach(kept::add);
            });
        }
        load(manifests, kept, index, heartbeat);
    }

    /** As for a mailbox, from the orders that an agent says it holds. */
    public void load(
            List<WorkManifest> manifests, Set<ObjectKey> kept, MailboxIndex index, @Nullable AgentHeartbeat heartbeat) {
        impersonates = index.hasTeamCopies(); // This stands until the agent's heartbeat is read.
        boolean isStale = isLeftOver || index.isBehind(heartbeat);
        for (WorkManifest manifest : manifests) {
            entries.put(manifest.key(), MailboxEntry.applying(manifest, isStale || kept.contains(manifest.key())));
        }
        if (isStale) {
            return;
        }
        index.removals().forEach((key, remove) -> entries.put(key, MailboxEntry.removing(remove)));
        index.rules().forEach((key, rule) -> entries.put(key, new MailboxEntry(of(key).manifest(), true, null, rule)));
    }

    /** The agent's report as it applies to the manifest with this digest. A removal has the empty digest. */
    AgentResult agentResult(ObjectKey key, String digest) {
        Refusal refusal = refusals.get(key);
        if (refusal != null && refusal.digest().equals(digest)) {
            return new AgentResult(true, false, refusal.problem());
        }
        AgentCopyStatus status = statuses.get(key);
        return status == null
                ? AgentResult.NONE
                : new AgentResult(status.digest().equals(digest), status.isInSync(), status.problem());
    }
}
