package dev.drover.agent;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.mailbox.Consignment;
import dev.drover.mailbox.Index;
import dev.drover.mailbox.Letter;
import dev.drover.model.CopyKey;
import dev.drover.model.Document;
import dev.drover.model.Edge;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Removal;
import dev.drover.model.Terms;
import dev.drover.store.Copy;
import dev.drover.store.EdgeState;
import dev.drover.store.Listing;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The consignment that an agent obeys, as an order for each copy. What it does not name stays as it is. */
public final class Orders {
    private static final Order KEEP = new Order.Keep(null);

    private record InForce(
            Consignment consignment, Map<ObjectKey, Letter> letters, Map<ObjectKey, Order> orders, long since) {}

    private final Store store;
    private final String edge;
    private volatile @Nullable InForce inForce;

    Orders(Store store, String edge) {
        this.store = store;
        this.edge = edge;
        describeEdge(Edge.Limits.NONE, false);
        store.hub().setListing(Kind.EDGE, Listing.COMPLETE);
    }

    /** The queue and the ledger read an edge's limits and its leaving from an EdgeCluster. */
    private void describeEdge(Edge.Limits limits, boolean isLeaving) {
        ObjectNode object = Json.object()
                .put("apiVersion", Kind.EDGE.apiVersion("v1alpha1"))
                .put("kind", Kind.EDGE.name());
        object.putObject("metadata")
                .put("name", edge)
                .putObject("annotations")
                .put(Marks.UNJOIN, isLeaving ? "keep" : "");
        object.putObject("spec")
                .putObject("limits")
                .put("concurrency", limits.concurrency())
                .put("requestsPerSecond", limits.requestsPerSecond());
        store.hub().put(HubObject.of(object));
    }

    Optional<Consignment> consignment() {
        return Optional.ofNullable(inForce).map(InForce::consignment);
    }

    boolean hasStoodFor(Duration span) {
        InForce now = inForce;
        return now != null && store.ticker().hasPassed(span, now.since());
    }

    /** Puts a consignment into force, and returns the copies whose orders that changes, Namespaces and CRDs first. */
    List<CopyKey> obey(Consignment next) {
        InForce before = inForce;
        Map<ObjectKey, Letter> letters = new HashMap<>();
        next.letters().forEach(letter -> letters.put(letter.key(), letter));
        Map<ObjectKey, Order> orders = ordersOf(next, letters);
        Set<ObjectKey> changed = new HashSet<>(orders.keySet());
        if (before != null) {
            changed.addAll(before.orders().keySet());
            changed.removeIf(key -> Objects.equals(before.orders().get(key), orders.get(key)));
        }
        for (ObjectKey key : changed) {
            CopyKey copy = new CopyKey(edge, key);
            store.copies().track(copy);
            store.copies().update(copy, each -> each.with(each.progress().withProblem(null)));
        }
        describeEdge(next.index().brief().limits(), next.index().brief().isLeaving());
        boolean wasFrozen = store.freeze(edge).isPresent();
        inForce = new InForce(next, letters, orders, store.ticker().nanos());
        store.counter().raised(next.index().count());
        return store.copies()
                .on(edge, (key, copy) -> wasFrozen || changed.contains(key))
                .sorted(Comparator.comparing(copy -> !copy.object().isContainer()))
                .toList();
    }

    /** From now on every copy stays as it is. */
    void drop() {
        inForce = null;
    }

    /** A hold has no cause here: the hub's side knows it, and words the problem. */
    private Map<ObjectKey, Order> ordersOf(Consignment consignment, Map<ObjectKey, Letter> letters) {
        Map<ObjectKey, Order> orders = new HashMap<>(consignment.index().removals());
        Set<ObjectKey> kept = consignment.kept();
        letters.forEach((key, letter) ->
                orders.put(key, kept.contains(key) ? new Order.Hold(letter.put(), "", false) : letter.put()));
        consignment.index().rules().forEach((key, rule) -> {
            Order.Put put =
                    Optional.ofNullable(letters.get(key)).map(Letter::put).orElseGet(() -> bare(key.kind()));
            orders.put(key, new Order.Hold(under(rule, put), "", true));
        });
        return orders;
    }

    /** For the record of a copy that has no letter. It is only ever held, and only its rule is written. */
    private Order.Put bare(Kind kind) {
        return new Order.Put(
                Document.EMPTY,
                "",
                new Terms(false, Removal.ORPHAN, true, true),
                new Order.Origin("", List.of(), false),
                store.edges()
                        .get(edge)
                        .watched(kind)
                        .map(EdgeState.Watched::version)
                        .orElse(""),
                false,
                false);
    }

    private static Order.Put under(Index.Rule rule, Order.Put put) {
        Terms terms = put.terms();
        return new Order.Put(
                put.body(),
                put.hash(),
                new Terms(
                        terms.adopts(),
                        rule.removal(),
                        terms.isCreateOnly(),
                        true,
                        terms.edgeOwned(),
                        terms.omitsUnknownFields()),
                new Order.Origin(put.origin().uid(), rule.policies(), false),
                put.version(),
                put.isCustom(),
                put.isVerbatim());
    }

    /** The order for a copy. It also records whether the copy is wanted, so that one that has gone is forgotten. */
    public Order give(CopyKey key) {
        Order order = of(key.object());
        boolean isWanted = letter(key.object()).isPresent();
        store.copies().track(key);
        store.copies().update(key, copy -> copy.with(wish(copy, isWanted, order instanceof Order.Remove)));
        return order instanceof Order.Keep || store.freeze(edge).isEmpty()
                ? order
                : new Order.Hold(order.intent(), "", false);
    }

    private Copy.Wish wish(Copy copy, boolean isWanted, boolean isToGo) {
        if (isWanted) {
            return new Copy.Wish.Wanted(false);
        }
        if (!isToGo && copy.seen() != null) {
            return new Copy.Wish.Unknown(OptionalLong.empty());
        }
        return copy.wish() instanceof Copy.Wish.Unwanted
                ? copy.wish()
                : new Copy.Wish.Unwanted(OptionalLong.empty(), store.ticker().nanos(), OptionalLong.empty(), false);
    }

    Order of(ObjectKey key) {
        InForce now = inForce;
        return now == null ? KEEP : now.orders().getOrDefault(key, KEEP);
    }

    Optional<Letter> letter(ObjectKey key) {
        return Optional.ofNullable(inForce).map(now -> now.letters().get(key));
    }

    Collection<Letter> letters() {
        InForce now = inForce;
        return now == null ? List.of() : now.letters().values();
    }
}
