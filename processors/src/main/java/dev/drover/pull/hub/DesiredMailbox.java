package dev.drover.pull.hub;

import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.delivery.rules.PullActionPlanner;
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

/** What one edge's mailbox is to hold, and its agent's last word on each copy. {@link PullTransport} holds the lock. */
public final class DesiredMailbox {
    /** The hub's server would not store this letter. */
    record Refusal(String digest, Problem problem, long time) {}

    final String edge;
    public final Map<ObjectKey, MailboxEntry> entries = new HashMap<>();
    final Map<ObjectKey, AgentCopyStatus> statuses = new HashMap<>();
    final Map<ObjectKey, Refusal> refusals = new HashMap<>();

    /** The copies that have been held since their work last had the letter that is posted. */
    final Set<ObjectKey> lagging = new HashSet<>();

    /** The hub UIDs of the Jobs that have run on the edge and have no letter, by the agent's last note. */
    Set<String> idleJobs = Set.of();

    /** The hash of each ManifestWork that is known to be as Drover wrote it. */
    final Map<String, String> verifiedHashes = new HashMap<>();

    /** Whether it has taken over what the mailbox held at the start. Until then, nothing is posted. */
    boolean isLoaded;

    /** Whether the edge has just been served by push, so that any mailbox is left over from before. */
    public boolean isLeftOver;

    /** Whether a posting has changed since the mailbox was last found to match them all. */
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

    /** Null forgets the copy. */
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
     * So that a restart changes nothing in a mailbox before a verdict does. A mailbox that is left over, or that its
     * agent refuses, is out of date, and the next index must not bring its orders into force.
     */
    public void load(ObservedMailbox mailbox, MailboxIndex index, @Nullable AgentHeartbeat heartbeat) {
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
        index.rules()
                .forEach((key, rule) ->
                        entries.put(key, new MailboxEntry(of(key).manifest(), true, null, rule, Set.of())));
    }

    /** The agent's word, as it bears on the letter with this seal. A removal has the empty one. */
    PullActionPlanner.AgentResult agentResult(ObjectKey key, String digest) {
        Refusal refusal = refusals.get(key);
        if (refusal != null && refusal.digest().equals(digest)) {
            return new PullActionPlanner.AgentResult(true, false, refusal.problem());
        }
        AgentCopyStatus copyStatus = statuses.get(key);
        return copyStatus == null
                ? PullActionPlanner.AgentResult.NONE
                : new PullActionPlanner.AgentResult(
                        copyStatus.digest().equals(digest), copyStatus.isInSync(), copyStatus.problem());
    }
}
