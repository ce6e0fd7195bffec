package dev.drover.mailbox;

import dev.drover.model.ObjectKey;
import dev.drover.model.Problem;
import dev.drover.plan.Relay;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one edge's mailbox is to hold, and its agent's last word on each copy. {@link Mailroom} holds the lock. */
final class Outbox {
    /** The hub's server would not store this letter. */
    record Refusal(String seal, Problem problem, long time) {}

    final String edge;
    final Map<ObjectKey, Posting> postings = new HashMap<>();
    final Map<ObjectKey, Receipt> receipts = new HashMap<>();
    final Map<ObjectKey, Refusal> refusals = new HashMap<>();

    /** The copies that have been held since their work last had the letter that is posted. */
    final Set<ObjectKey> lagging = new HashSet<>();

    /** The hub UIDs of the Jobs that have run on the edge and have no letter, by the agent's last note. */
    Set<String> idleJobs = Set.of();

    /** Whether it has taken over what the mailbox held at the start. Until then, nothing is posted. */
    boolean isOpen;

    /** Whether the edge has just been served by push, so that any mailbox is left over from before. */
    boolean wasPushed;

    /** Whether a posting has changed since the mailbox was last found to match them all. */
    boolean isDirty = true;

    /** Why the mailbox cannot be written at all. */
    @Nullable
    Problem obstacle;

    Outbox(String edge) {
        this.edge = edge;
    }

    Posting of(ObjectKey key) {
        return postings.getOrDefault(key, Posting.NONE);
    }

    /** Null forgets the copy. */
    void post(ObjectKey key, @Nullable Posting next) {
        isDirty |= !of(key).equals(next == null ? Posting.NONE : next);
        if (of(key).isKept()) {
            lagging.add(key);
        }
        postings.compute(key, (same, old) -> next);
        if (next == null || next.letter() == null) {
            refusals.remove(key);
        }
    }

    /**
     * So that a restart changes nothing in a mailbox before a verdict does. A mailbox that is left over, or that its
     * agent refuses, is out of date, and the next index must not bring its orders into force.
     */
    void takeOver(Mailbox mailbox, Index index, @Nullable AgentNote note) {
        boolean isStale = wasPushed || index.isBehind(note);
        for (Index.Entry entry : index.works()) {
            mailbox.find(entry).ifPresent(work -> {
                Set<ObjectKey> kept = Consignment.kept(entry, work).collect(Collectors.toSet());
                for (Letter letter : work.letters()) {
                    boolean isKept = isStale || kept.contains(letter.key());
                    postings.put(letter.key(), new Posting(letter, isKept, null, null, Set.of()));
                }
            });
        }
        if (isStale) {
            return;
        }
        index.removals().forEach((key, remove) -> postings.put(key, new Posting(null, false, remove, null, Set.of())));
        index.rules()
                .forEach((key, rule) -> postings.put(key, new Posting(of(key).letter(), true, null, rule, Set.of())));
    }

    /** The agent's word, as it bears on the letter with this seal. A removal has the empty one. */
    Relay.Word word(ObjectKey key, String seal) {
        Refusal refusal = refusals.get(key);
        if (refusal != null && refusal.seal().equals(seal)) {
            return new Relay.Word(true, false, refusal.problem());
        }
        Receipt receipt = receipts.get(key);
        return receipt == null
                ? Relay.Word.NONE
                : new Relay.Word(receipt.seal().equals(seal), receipt.isMet(), receipt.problem());
    }
}
