package dev.drover.mailbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.edge.PodReader;
import dev.drover.edge.Sponsor;
import dev.drover.kube.Failures;
import dev.drover.kube.Reply;
import dev.drover.model.CopyKey;
import dev.drover.model.Edge;
import dev.drover.model.Health;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Text;
import dev.drover.plan.Action;
import dev.drover.status.Conditions;
import dev.drover.status.ListingFailure;
import dev.drover.store.Braking;
import dev.drover.store.Deliveries;
import dev.drover.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The hub's side of pull mode. Copies post their orders here; the routes collect and dispatch one edge at a time. */
public final class Mailroom {
    private static final Duration AGAIN = Duration.ofSeconds(1);
    private static final Health STARTING =
            new Health(Health.State.UNHEARD, Reason.UNREACHABLE.word(), "its agent has yet to take up its mailbox");

    /** The writes that are due, in order. With none, the pause says when to look again, if an event will not. */
    public record Round(List<Errand> errands, Optional<Duration> pause) {
        public static final Round NONE = of(List.of());

        public static Round of(List<Errand> errands) {
            return new Round(errands, Optional.empty());
        }

        public static Round after(Duration pause) {
            return new Round(List.of(), Optional.of(pause));
        }
    }

    /** It is the lock of its parts. */
    private static final class Desk {
        final Outbox outbox;
        final Collector collector;
        final Dispatch dispatch;
        final Presence presence;

        Desk(Mailroom room, String edge) {
            this.outbox = new Outbox(edge);
            this.collector = new Collector(room.store, outbox);
            this.dispatch = new Dispatch(room.store, room.indexer, outbox);
            this.presence = new Presence(room.store.ticker(), room.unreachableAfter);
        }
    }

    private final Store store;
    private final Sponsor sponsor;
    private final Mailboxes mailboxes;
    private final Tidings tidings;
    private final Duration unreachableAfter;
    private final Clerk clerk;
    private final Indexer indexer;
    private final Map<String, Desk> desks = new ConcurrentHashMap<>();

    public Mailroom(Store store, Sponsor sponsor, Mailboxes mailboxes, Tidings tidings, Duration unreachableAfter) {
        this.store = store;
        this.sponsor = sponsor;
        this.mailboxes = mailboxes;
        this.tidings = tidings;
        this.unreachableAfter = unreachableAfter;
        this.clerk = new Clerk(store, new Braking(store, Clock.systemUTC()));
        this.indexer = new Indexer(store, sponsor, unreachableAfter);
    }

    private <T> T at(String edge, Function<Desk, T> work) {
        Desk desk = desks.computeIfAbsent(edge, name -> new Desk(this, name));
        synchronized (desk) {
            return work.apply(desk);
        }
    }

    /** Drops what is known of an edge that is gone or no longer a pull edge, and says whether there was any. */
    public boolean forget(String edge) {
        return desks.remove(edge) != null;
    }

    /** Takes word that an edge has gone from push to pull, before its mailbox is first read. */
    public void takeFromPush(String edge) {
        at(edge, desk -> desk.outbox.wasPushed = true);
    }

    public Deliveries.Sequel post(CopyKey copy, Order order) {
        return at(copy.edge(), desk -> clerk.post(desk.outbox, copy, order));
    }

    /** What is due for a copy, for a command that only looks. How it stands under the second order is recorded. */
    public Action foresee(CopyKey copy, Order order, Order recorded) {
        return at(copy.edge(), desk -> {
            clerk.record(desk.outbox, copy, recorded, clerk.decide(desk.outbox, copy, recorded));
            store.copies().forgetIf(copy, Clerk::isFinished);
            return clerk.decide(desk.outbox, copy, order);
        });
    }

    /** The copy as its mailbox has it. */
    public Optional<ObjectNode> posted(CopyKey copy) {
        return at(
                        copy.edge(),
                        desk -> Optional.ofNullable(
                                desk.outbox.of(copy.object()).letter()))
                .map(letter -> letter.put().body().tree());
    }

    /** A reader that answers for a pull edge with what its agent has read. */
    public PodReader pods(PodReader ofPushEdges) {
        return copy -> store.hub().isPull(copy.edge())
                ? CompletableFuture.completedFuture(
                        at(copy.edge(), desk -> Optional.ofNullable(desk.outbox.receipts.get(copy.object())))
                                .map(Receipt::pod))
                : ofPushEdges.trouble(copy);
    }

    /** Takes in an edge's reports and judges its health. Returns the copies to look at again. */
    public List<CopyKey> collect(String edge) {
        return at(edge, desk -> {
            Lease lease = mailboxes.lease(edge).orElse(null);
            Health before = store.edges().get(edge).health();
            Health health = tidings.failure()
                    .filter(cause -> Set.of(403, 404).contains(Failures.code(cause)))
                    .map(Mailroom::unlisted)
                    .orElseGet(() -> desk.presence.judge(
                            before, lease, said(lease), isReadable(desk) ? tidings.openSince() : OptionalLong.empty()));
            List<CopyKey> stirred = isReadable(desk) ? read(desk, lease) : List.of();
            if (desk.outbox.isOpen || !health.is(Health.State.READY)) {
                store.edges().update(edge, state -> state.with(health).connected(health.is(Health.State.READY)));
            }
            store.edges().discount(edge, tidings.openSince());
            return stirred;
        });
    }

    /** Likewise for a command, from one listing. Drover's own verdict counts if it has found the edge lost. */
    public void glance(String edge, Instant now) {
        Optional<Health> lost = store.hub()
                .get(ObjectKey.ofEdge(edge))
                .map(object -> Conditions.find(object.status().tree(), "Ready"))
                .filter(ListingFailure::meansOutage)
                .map(ready -> new Health(
                        Health.State.DOWN,
                        ready.path("reason").asText(),
                        ready.path("message").asText()));
        Health health = tidings.failure()
                .map(Mailroom::unlisted)
                .orElseGet(() -> at(edge, desk -> {
                    Lease lease = mailboxes.lease(edge).orElse(null);
                    read(desk, lease);
                    return lost.orElseGet(() -> desk.presence.glance(lease, said(lease), now));
                }));
        store.edges().update(edge, state -> state.with(health).connected(health.is(Health.State.READY)));
    }

    private boolean isReadable(Desk desk) {
        return tidings.openSince().isPresent()
                && (desk.outbox.isOpen || store.hub().isSettled());
    }

    private static Health unlisted(Throwable cause) {
        return new Health(
                Health.State.DOWN,
                "NoMailbox",
                Failures.code(cause) == 404
                        ? "the hub lacks the CRDs of pull mode; run `drover install`"
                        : Text.oneLine("the hub's mailboxes cannot be listed: " + Failures.describe(cause)));
    }

    /** What an agent's note comes to. One that only lacks an index, or the hub's word on a duplicate, is starting. */
    private Health said(@Nullable Lease lease) {
        if (lease == null) {
            return STARTING;
        }
        AgentNote.Identity identity = lease.note().identity();
        Health health = lease.note().health();
        boolean lacksIndex = health.is(Health.State.READY)
                && !identity.hub().equals(store.hubId())
                && !store.caution().isObserving();
        boolean lacksWord = !identity.servedBy().isEmpty() && sponsor.hasEdge(identity.servedBy()) != Match.YES;
        return lacksIndex || (lacksWord && !health.is(Health.State.READY)) ? STARTING : health;
    }

    private List<CopyKey> read(Desk desk, @Nullable Lease lease) {
        String edge = desk.outbox.edge;
        Mailbox mailbox = mailboxes.of(edge);
        AgentNote note = lease == null ? null : lease.note();
        boolean isFirst = !desk.outbox.isOpen;
        if (isFirst) {
            mailbox.index().filter(index -> index.hub().equals(store.hubId())).ifPresent(index -> {
                desk.outbox.takeOver(mailbox, index, note);
                desk.dispatch.trust(index);
            });
            mailbox.works().values().stream()
                    .flatMap(work -> work.letters().stream())
                    .filter(letter -> letter.hub().equals(store.hubId()))
                    .forEach(letter -> store.copies()
                            .trackPosted(
                                    new CopyKey(edge, letter.key()),
                                    letter.source(),
                                    letter.put().origin().policies()));
            desk.outbox.isOpen = true;
        }
        List<CopyKey> stirred = desk.collector.collect(mailbox, note);
        return isFirst ? copiesOn(edge) : stirred;
    }

    private List<CopyKey> copiesOn(String edge) {
        return store.copies().on(edge, (key, copy) -> true).toList();
    }

    public Duration nextLook(String edge) {
        return at(
                edge,
                desk -> desk.outbox.isOpen
                        ? desk.presence.nextLook(store.edges().get(edge).health())
                        : AGAIN);
    }

    /** The next writes to an edge's mailbox. There are none while the hub is behind it, or only observes. */
    public Round dispatch(String name) {
        Edge edge = store.hub().edge(name).filter(Edge::isPull).orElse(null);
        if (edge == null || tidings.openSince().isEmpty() || store.freeze(name).isPresent()) {
            return Round.NONE;
        }
        List<Errand> building = Premises.missing(name, store.hub());
        AgentNote note = mailboxes.lease(name).map(Lease::note).orElse(null);
        boolean isAhead = note != null
                && note.identity().hub().equals(store.hubId())
                && store.counter().saved().isForeign(note.count());
        return at(name, desk -> {
            if (!desk.outbox.isOpen || isAhead) {
                return Round.NONE;
            }
            return building.isEmpty() ? desk.dispatch.next(edge, mailboxes.of(name), note) : Round.of(building);
        });
    }

    /** The same write; but an index gets the count that the hub's ledger has now. */
    public Errand withPresentCount(String edge, Errand errand) {
        AgentNote note = mailboxes.lease(edge).map(Lease::note).orElse(null);
        return errand instanceof Errand.PutIndex put
                ? new Errand.PutIndex(put.index().with(indexer.count(note)), put.exists())
                : errand;
    }

    /** Takes the hub's answer to a write. Returns the copies whose problem that changes. */
    public List<CopyKey> record(String edge, Errand errand, Reply reply) {
        List<ObjectKey> keys = at(edge, desk -> desk.dispatch.record(errand, reply));
        boolean isPassing = reply.isOk()
                || reply.isOutage()
                || reply.isConflict()
                || (reply.isNotFound() && !(errand instanceof Errand.Build))
                || Dispatch.isAboutALetter(errand, reply);
        return isPassing
                ? keys.stream().map(key -> new CopyKey(edge, key)).toList()
                : obstruct(
                        edge,
                        new Problem(
                                reply.code() == 403 ? Reason.FORBIDDEN : Reason.REJECTED,
                                "the hub does not take a write to the mailbox: " + Dispatch.words(errand, reply)));
    }

    /** Shows on each copy that waits for it why the mailbox cannot be written, and returns those to look at again. */
    public List<CopyKey> obstruct(String edge, @Nullable Problem cause) {
        return at(edge, desk -> {
            boolean isNews = (cause == null) != (desk.outbox.obstacle == null);
            desk.outbox.obstacle = cause;
            return isNews ? copiesOn(edge) : List.of();
        });
    }
}
