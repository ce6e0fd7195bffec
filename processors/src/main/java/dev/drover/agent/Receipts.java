package dev.drover.agent;

import dev.drover.mailbox.AgentNote;
import dev.drover.mailbox.Letter;
import dev.drover.mailbox.Receipt;
import dev.drover.model.CopyKey;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.plan.Action;
import dev.drover.store.Copy;
import dev.drover.store.Store;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads from an agent's store what there is to say of each copy. */
final class Receipts {
    private static final int STRAY_ROOM = 2048;

    private final Store store;
    private final String edge;
    private final Orders orders;
    private final Pods pods;

    Receipts(Store store, String edge, Orders orders, Pods pods) {
        this.store = store;
        this.edge = edge;
        this.orders = orders;
        this.pods = pods;
    }

    /** The room is for its status, in characters. */
    Receipt of(ObjectKey object, int room) {
        CopyKey key = new CopyKey(edge, object);
        Optional<Letter> letter = orders.letter(object);
        Copy copy = store.copies().get(key).orElseGet(() -> Copy.of(object));
        return Receipt.of(
                object,
                letter.map(Letter::seal).orElse(""),
                letter.isPresent() && copy.isMet(orders.of(object).intent()),
                copy,
                store.runs().spent(key).orElse(null),
                pods.words(key),
                room);
    }

    /** Whether it has an order that is neither met, nor held, nor known to fail. */
    boolean isInMotion(ObjectKey object) {
        Order order = orders.of(object);
        return store.copies()
                .get(new CopyKey(edge, object))
                .filter(copy ->
                        copy.progress().problem() == null && copy.progress().parkedFor() != Action.Need.TURN)
                .filter(copy -> order.intent() instanceof Order.Put
                        ? !copy.isMet(order.intent())
                        : copy.isAwaited(store.ticker())
                                || (order instanceof Order.Remove
                                        && copy.seen() != null
                                        && !copy.seen().shape().isDeleting()))
                .isPresent();
    }

    /** The copies on the edge that these letters do not name. Those that are to go come first. */
    List<Receipt> strays(Set<ObjectKey> named) {
        return store.copies()
                .on(edge, (key, copy) -> copy.seen() != null && !named.contains(key))
                .map(CopyKey::object)
                .sorted(Comparator.<ObjectKey, Boolean>comparing(key -> !(orders.of(key) instanceof Order.Remove))
                        .thenComparing(Comparator.naturalOrder()))
                .limit(AgentNote.MOST_STRAYS * 2L) // Enough to show that there are more than fit.
                .map(key -> of(key, STRAY_ROOM).asStray())
                .filter(receipt -> receipt.seen() != null)
                .toList();
    }

    long countLeaving(Set<ObjectKey> named) {
        return store.copies()
                .on(edge, (key, copy) -> !named.contains(key) && isInMotion(key))
                .count();
    }

    /** The hub UIDs of the Jobs that have run, and have no letter. */
    List<String> idleJobs() {
        return store.runs().retain(edge, (job, run) -> true).entrySet().stream()
                .filter(job -> orders.letter(job.getKey()).isEmpty())
                .map(job -> job.getValue().uid())
                .limit(AgentNote.MOST_STRAYS)
                .toList();
    }
}
