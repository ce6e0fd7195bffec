package dev.drover.spi;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The stored revisions of a policy, oldest first, and the undo that is in force, if any.
 *
 * @param revisions the last one is the present revision
 */
public record RevisionHistory(List<Item> revisions, Optional<Undo> undo) {
    public static final RevisionHistory EMPTY = new RevisionHistory(List.of(), Optional.empty());

    /**
     * One revision.
     *
     * @param digest names the revision's content, which an earlier revision may share
     * @param hasPassed whether its last wave has ever passed
     * @param isUndone whether an undo has gone back past it, and it has not passed again since
     */
    public record Item(int number, String digest, Instant created, boolean hasPassed, boolean isUndone) {
        /** Whether a new edge, or an undo that names no revision, may be given this one. */
        public boolean isGood() {
            return hasPassed && !isUndone;
        }
    }

    /** Every edge is sent revision {@code to}, since {@code from} has failed or a user has asked for that. */
    public record Undo(int from, int to, boolean isAutomatic) {}

    public Optional<Item> present() {
        return revisions.isEmpty() ? Optional.empty() : Optional.of(revisions.get(revisions.size() - 1));
    }

    /** The number of the present revision; 0 before the first. */
    public int presentNumber() {
        return present().map(Item::number).orElse(0);
    }

    public Optional<Item> find(int number) {
        return revisions.stream().filter(each -> each.number() == number).findFirst();
    }

    /** The newest revision that has passed and was not undone, among those with a lower number than this. */
    public Optional<Item> lastGoodBefore(int number) {
        return revisions.stream()
                .filter(each -> each.isGood() && each.number() < number)
                .reduce((older, newer) -> newer);
    }

    /** The revision for a new or emptied edge. */
    public Optional<Item> lastGood() {
        return lastGoodBefore(Integer.MAX_VALUE);
    }

    public RevisionHistory with(Item next) {
        return new RevisionHistory(
                Stream.concat(revisions.stream(), Stream.of(next)).toList(), undo);
    }

    /** This history after the last wave of the present revision has passed. */
    public RevisionHistory withPresentPassed() {
        return map(each -> each.number() == presentNumber()
                ? new Item(each.number(), each.digest(), each.created(), true, false)
                : each);
    }

    /** This history with an undo in force. The revisions after its target are undone, and the target is not. */
    public RevisionHistory with(Undo next) {
        RevisionHistory marked = map(each -> each.number() < next.to()
                ? each
                : new Item(each.number(), each.digest(), each.created(), each.hasPassed(), each.number() > next.to()));
        return new RevisionHistory(marked.revisions, Optional.of(next));
    }

    public RevisionHistory withoutUndo() {
        return new RevisionHistory(revisions, Optional.empty());
    }

    private RevisionHistory map(UnaryOperator<Item> change) {
        return new RevisionHistory(revisions.stream().map(change).toList(), undo);
    }
}
