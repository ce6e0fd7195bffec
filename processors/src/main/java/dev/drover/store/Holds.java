package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.Edge;
import dev.drover.model.Gate;
import dev.drover.model.Order;
import dev.drover.model.Seen;
import java.util.Optional;

/** The gate for all that says "change nothing": {@code --observe}, a hub that is behind, and {@code suspend}. */
public final class Holds implements Gate {
    private final Store store;
    private final Formers formers;

    public Holds(Store store) {
        this.store = store;
        this.formers = new Formers(store);
    }

    @Override
    public Order pass(CopyKey key, Order order) {
        if (order instanceof Order.Keep) {
            return order;
        }
        if (store.hub().edge(key.edge()).isEmpty()) {
            return new Order.Keep(null); // Its EdgeCluster has gone, and it is about to be forgotten.
        }
        return store.freeze(key.edge())
                .<Order>map(cause -> new Order.Hold(order, cause, false))
                .or(() -> suspension(key, order).map(cause -> new Order.Hold(withHolderNamed(key, order), cause, true)))
                .orElse(order);
    }

    public boolean keepsUnwanted(CopyKey key) {
        return !(pass(key, new Order.Remove(false)) instanceof Order.Remove);
    }

    /**
     * A suspended policy may have let go of a copy before its name was recorded there, as when the edge was away. The
     * copy's last order is then held in place of its removal. That records the name, so the hold survives a restart.
     */
    private Order withHolderNamed(CopyKey key, Order order) {
        Copy copy = order instanceof Order.Remove ? store.copies().get(key).orElse(null) : null;
        Copy.Rendering last = copy == null ? null : copy.rendering();
        Seen seen = copy == null ? null : copy.seen();
        if (last == null || seen == null || seen.shape().isDeleting()) {
            return order;
        }
        return formers.suspended(key)
                .filter(policy -> !seen.stamp().names(policy.key()))
                .<Order>map(policy -> last.put().suspended())
                .orElse(order);
    }

    private Optional<String> suspension(CopyKey key, Order order) {
        if (store.hub().edge(key.edge()).filter(Edge::isSuspended).isPresent()) {
            return Optional.of("the edge is suspended");
        }
        if (order instanceof Order.Put put && !put.terms().isSuspended()) {
            return Optional.empty();
        }
        Optional<String> named = formers.suspended(key).map(policy -> policy.key() + " is suspended");
        return order instanceof Order.Put ? named.or(() -> Optional.of("a policy that needs it is suspended")) : named;
    }
}
