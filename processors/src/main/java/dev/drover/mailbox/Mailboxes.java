package dev.drover.mailbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.edge.Commons;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Ticker;
import dev.drover.store.Event;
import dev.drover.store.Feed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** What the watches show of the mailboxes: of all on the hub's side, and of its own in an agent. */
public final class Mailboxes {
    private final Ticker ticker;
    private final Predicate<String> isAwaited;
    private final Commons commons = new Commons();
    private final Map<String, Mailbox> boxes = new ConcurrentHashMap<>();
    private final Map<String, Lease> leases = new ConcurrentHashMap<>();
    private final Feed feed = new Feed();

    /** The test says of which edges even a mere renewal is news. */
    public Mailboxes(Ticker ticker, Predicate<String> isAwaited) {
        this.ticker = ticker;
        this.isAwaited = isAwaited;
    }

    /** Each event names the EdgeCluster whose mailbox has changed. */
    public Feed feed() {
        return feed;
    }

    public Mailbox of(String edge) {
        return boxes.getOrDefault(edge, Mailbox.EMPTY);
    }

    Optional<Lease> lease(String edge) {
        return Optional.ofNullable(leases.get(edge));
    }

    /** Takes an object apart. It is live if it came as an event, and not in a listing. */
    public void saw(ObjectKey key, ObjectNode object, boolean isLive) {
        Addresses.edge(key.namespace()).ifPresent(edge -> {
            if (isWork(key)) {
                Work work = Work.read(object, of(edge).works().get(key.name()), commons);
                change(edge, box -> box.with(key.name(), work));
            } else if (isIndex(key)) {
                Index.Stored index = Index.Stored.read(object);
                change(edge, box -> new Mailbox(box.works(), index));
            } else if (isLease(key)) {
                Lease before = leases.get(edge);
                Lease lease =
                        Lease.read(object, before, isLive ? OptionalLong.of(ticker.nanos()) : OptionalLong.empty());
                leases.put(edge, lease);
                if (before == null || !before.gist().equals(lease.gist()) || isAwaited.test(edge)) {
                    announce(edge);
                }
            }
        });
    }

    public void gone(ObjectKey key) {
        Addresses.edge(key.namespace()).ifPresent(edge -> {
            if (isWork(key)) {
                change(edge, box -> box.with(key.name(), null));
            } else if (isIndex(key)) {
                change(edge, box -> new Mailbox(box.works(), null));
            } else if (isLease(key)) {
                leases.remove(edge);
            }
        });
    }

    /** Drops what a complete listing of a kind lacks. */
    void retain(Kind kind, Set<ObjectKey> listed) {
        List<ObjectKey> known = new ArrayList<>();
        BiConsumer<String, String> add =
                (edge, name) -> known.add(new ObjectKey(kind, Addresses.namespace(edge), name));
        if (kind.equals(Kind.WORK)) {
            boxes.forEach((edge, box) -> box.works().keySet().forEach(name -> add.accept(edge, name)));
        } else if (kind.equals(Kind.INDEX)) {
            boxes.keySet().forEach(edge -> add.accept(edge, Addresses.INDEX));
        } else {
            leases.keySet().forEach(edge -> add.accept(edge, Addresses.AGENT));
        }
        known.stream().filter(key -> !listed.contains(key)).forEach(this::gone);
    }

    private static boolean isWork(ObjectKey key) {
        return key.is(Kind.WORK) && key.name().startsWith(Addresses.WORK_PREFIX);
    }

    private static boolean isIndex(ObjectKey key) {
        return key.is(Kind.INDEX) && key.name().equals(Addresses.INDEX);
    }

    private static boolean isLease(ObjectKey key) {
        return key.is(Addresses.LEASES.kind()) && key.name().equals(Addresses.AGENT);
    }

    private void change(String edge, UnaryOperator<Mailbox> change) {
        boxes.compute(edge, (same, old) -> {
            Mailbox next = change.apply(old == null ? Mailbox.EMPTY : old);
            return next.works().isEmpty() && next.stored() == null ? null : next;
        });
        announce(edge);
    }

    void announce(String edge) {
        feed.publish(new Event.OfObject(Event.Type.CHANGED, ObjectKey.ofEdge(edge)));
    }
}
