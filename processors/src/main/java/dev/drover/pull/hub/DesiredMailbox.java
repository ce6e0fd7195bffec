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
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The desired content of one edge's mailbox, and the agent's last report on each copy. Callers hold the edge's lock in
 * {@link PullTransport}.
 */
public final class DesiredMailbox {
    /** A manifest that the hub's API server would not store. */
    record Refusal(String digest, Problem problem, long time) {}

    final String edge;
    public final Map<ObjectKey, MailboxEntry> entries = new HashMap<>();
    final Map<ObjectKey, AgentCopyStatus> statuses = new HashMap<>();
    final Map<ObjectKey, Refusal> refusals = new HashMap<>();

    /** The copies that were held at some time since their stored manifest last matched their entry. */
    final Set<ObjectKey> lagging = new HashSet<>();

    /** The hub UIDs of the Jobs that have run on the edge and have no manifest, from the last heartbeat. */
    Set<String> idleJobs = Set.of();

    /** The hash of each ManifestWork that is known to be as Drover wrote it. */
    final Map<String, String> verifiedHashes = new HashMap<>();

    /** Whether the stored mailbox has been read since the start. Until then, no entry is recorded. */
    boolean isLoaded;

    /** Whether the edge has just switched from another transport, so that any stored mailbox is out of date. */
    public boolean isLeftOver;

    /** Whether the agent has reported that it writes a team's copies as the team's user. */
    boolean impersonates;

    /** Whether an entry has changed since the stored mailbox last matched them all. */
    boolean isDirty = true;

    /** Why the mailbox cannot be written at all. */
    @Nullable
    Problem writeProblem;

    public DesiredMailbox(String edge) {
        this.edge = edge;
    }

    public MailboxEntry of(ObjectKey key) {
        return entries.getOrDefault(key, MailboxEntry.NONE);
    }

    /** A null entry forgets the copy. */
    void put(ObjectKey key, @Nullable MailboxEntry next) {
        isDirty |= !of(key).equals(next == null ? MailboxEntry.NONE : next);
        if (of(key).isKept()) {
            lagging.add(key);
        }
        entries.compute(key, (same, old) -> next);
        if (next == null || next.manifest() == null) {
            refusals.remove(key);
        }
    }

    /**
     * Loads the entries from the stored mailbox, so that a restart changes nothing before each copy is reconciled. A
     * mailbox that is left over, or that its agent refuses, is out of date, and the next index must not activate it.
     */
    public void load(ObservedMailbox mailbox, MailboxIndex index, @Nullable AgentHeartbeat heartbeat) {
        impersonates = index.hasTeamCopies(); // This stands until the agent's Lease is read.
        boolean isStale = isLeftOver || index.isBehind(heartbeat);
        for (MailboxIndex.WorkRef entry : index.works()) {
            verifiedHashes.put(entry.name(), entry.hash());
            mailbox.find(entry).ifPresent(work -> {
                Set<ObjectKey> kept = MailboxSnapshot.kept(entry, work).collect(Collectors.toSet());
                for (WorkManifest manifest : work.manifests()) {
                    boolean isKept = isStale || kept.contains(manifest.key());
                    entries.put(manifest.key(), MailboxEntry.applying(manifest, isKept));
                }
            });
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
