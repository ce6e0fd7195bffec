package dev.drover.mailbox;

import dev.drover.model.Catalog;
import dev.drover.model.CopyKey;
import dev.drover.model.Edge;
import dev.drover.model.Health;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import dev.drover.model.Seen;
import dev.drover.model.UnsearchedKinds;
import dev.drover.store.EdgeState;
import dev.drover.store.Event;
import dev.drover.store.Listing;
import dev.drover.store.Progress;
import dev.drover.store.Store;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes one agent's reports into the store, where they stand for what an edge's watch would show. */
final class Collector {
    private final Store store;
    private final Outbox outbox;
    private final Set<CopyKey> stirred = new LinkedHashSet<>();

    /** The copies that are known only from the Lease. */
    private final Set<ObjectKey> strangers = new HashSet<>();

    private Mailbox collected = Mailbox.EMPTY;
    private @Nullable AgentNote noted;
    private boolean isListed;
    private boolean isCaughtUp;

    Collector(Store store, Outbox outbox) {
        this.store = store;
        this.outbox = outbox;
    }

    /** Returns the copies to look at again, but for those that the edges' feed has been told of. */
    @SuppressWarnings("ReferenceEquality") // Each event makes a new value, of the parts that it changes.
    List<CopyKey> collect(Mailbox mailbox, @Nullable AgentNote note) {
        if (mailbox != collected || note != noted) {
            takeWorks(mailbox);
            isCaughtUp = note != null && note.identity().hub().equals(store.hubId()) && take(note, mailbox);
            isListed |= isCaughtUp;
            collected = mailbox;
            noted = note;
        }
        boolean isEmptyEnough = mailbox.works().isEmpty()
                || store.hub().edge(outbox.edge).filter(Edge::isDraining).isEmpty();
        describe(note, isCaughtUp && isEmptyEnough);
        List<CopyKey> copies = List.copyOf(stirred);
        stirred.clear();
        return copies;
    }

    /** A report goes with its letter. What it said of the copy stands until the agent says otherwise. */
    @SuppressWarnings("ReferenceEquality")
    private void takeWorks(Mailbox mailbox) {
        Set<ObjectKey> dropped = new HashSet<>();
        collected.works().forEach((name, work) -> {
            if (work != mailbox.works().get(name)) {
                dropped.addAll(work.receipts().keySet());
            }
        });
        mailbox.works().forEach((name, work) -> {
            if (work != collected.works().get(name)) {
                take(work);
            }
            dropped.removeIf(work.receipts()::containsKey);
        });
        for (ObjectKey key : dropped) {
            Receipt last = outbox.receipts.get(key);
            if (last != null
                    && store.copies().get(new CopyKey(outbox.edge, key)).isPresent()) {
                take(new Receipt(key, "", false, null, last.seen(), last.run(), ""), key);
            } else {
                outbox.receipts.remove(key);
            }
        }
    }

    /** Says whether the agent has told of all that the present index means. One that is starting knows too little. */
    private boolean take(AgentNote note, Mailbox mailbox) {
        boolean wasBehind = store.counter().isBehind(outbox.edge);
        store.counter().replace(outbox.edge, note.count());
        if (wasBehind != store.counter().isBehind(outbox.edge)) {
            store.copies().on(outbox.edge, (key, copy) -> true).forEach(stirred::add);
        }
        Set<String> idleJobs = Set.copyOf(note.account().idleJobs());
        if (!outbox.idleJobs.containsAll(idleJobs)) {
            store.copies()
                    .on(outbox.edge, (key, copy) -> key.is(Kind.JOB) && copy.isWanted() && copy.seen() == null)
                    .forEach(stirred::add);
        }
        outbox.idleJobs = idleJobs;
        boolean isSound = note.health().is(Health.State.READY);
        boolean hasToldAll = isSound && account(mailbox, note);
        if (isSound || noted == null) {
            learnKinds(note);
        }
        return hasToldAll;
    }

    private void take(Work work) {
        for (Letter letter : work.letters()) {
            Receipt receipt = work.receipts().get(letter.key());
            if (receipt != null && letter.hub().equals(store.hubId())) {
                take(receipt, letter.source());
            }
        }
    }

    private void take(Receipt receipt, ObjectKey source) {
        CopyKey key = new CopyKey(outbox.edge, receipt.key());
        Receipt before = outbox.receipts.put(key.object(), receipt);
        if (receipt.equals(before)) {
            return;
        }
        outbox.isDirty |= receipt.key().is(Kind.NAMESPACE); // The index depends on which of them the edge has.
        store.copies().track(key, source);
        if (!receipt.agreesWith(before)) {
            stirred.add(key);
            if (!receipt.isMet()) { // At once, or a gate would take the copy for right and never wake it.
                store.copies()
                        .update(
                                key,
                                copy -> copy.with(Progress.NONE.withProblem(
                                        copy.progress().problem())));
            }
        }
        Optional.ofNullable(receipt.run()).ifPresent(run -> store.runs().spend(key, run));
        Seen seen = receipt.seen();
        if (seen == null) {
            lose(key);
        } else {
            store.copies().saw(key, seen).ifPresent(type -> store.edgeFeed().publish(new Event.OfCopy(type, key)));
        }
    }

    private void lose(CopyKey key) {
        if (store.copies().lost(key)) {
            store.edgeFeed().publish(new Event.OfCopy(Event.Type.CHANGED, key));
        }
    }

    /** Takes the copies that have no letter. Says whether the agent has told of all that the present index means. */
    private boolean account(Mailbox mailbox, AgentNote note) {
        Set<ObjectKey> named = new HashSet<>();
        Set<ObjectKey> answered = new HashSet<>();
        for (Work work : mailbox.works().values()) {
            work.letters().forEach(letter -> named.add(letter.key()));
            answered.addAll(work.receipts().keySet());
        }
        boolean isAnswered = answered.size() == named.size();
        strangers.removeAll(named);
        for (Receipt stray : note.account().strays()) {
            named.add(stray.key());
            if (!outbox.receipts.containsKey(stray.key())) {
                strangers.add(stray.key());
            }
            if (!answered.contains(stray.key())) {
                take(stray, Objects.requireNonNull(stray.seen()).source());
            }
        }
        if (strangers.size() > AgentNote.MOST_STRAYS) { // An agent cannot pile them up, a note at a time.
            List.copyOf(strangers).stream().filter(key -> !named.contains(key)).forEach(this::drop);
        }
        Optional<Index> completed = mailbox.whole()
                .filter(whole -> whole.id().equals(note.account().completed()))
                .map(Consignment::index);
        completed.ifPresent(index -> dropAllBut(
                index,
                key -> named.contains(key)
                        || !note.account().covers(key, index)
                        || Optional.ofNullable(note.kinds().get(key.kind()))
                                .map(AgentNote.Served::problem)
                                .isPresent()));
        return completed.isPresent() && isAnswered && !note.account().hasMore();
    }

    private void dropAllBut(Index index, Predicate<ObjectKey> mayBeThere) {
        Stream.concat(outbox.receipts.keySet().stream(), index.removals().keySet().stream())
                .filter(mayBeThere.negate())
                .toList()
                .forEach(this::drop);
        store.runs().retain(outbox.edge, (job, run) -> outbox.receipts.containsKey(job));
    }

    /** The copy has gone, and so has the need to withdraw it. */
    private void drop(ObjectKey object) {
        CopyKey key = new CopyKey(outbox.edge, object);
        outbox.receipts.remove(object);
        strangers.remove(object);
        if (outbox.of(object).removal() != null) {
            outbox.post(object, store.copies().get(key).isPresent() ? Posting.NONE : null);
        }
        lose(key);
    }

    /** An object travels in a version that both sides serve, so a change here has its copies rendered again. */
    private void learnKinds(AgentNote note) {
        Map<Kind, Resource> resources = new HashMap<>();
        Map<Kind, EdgeState.Watched> watched = new HashMap<>();
        note.kinds().forEach((kind, served) -> {
            if (!served.versions().isEmpty()) {
                resources.put(kind, resource(kind, served));
            }
            Listing listing = new Listing(served.problem() == null, served.problem());
            watched.put(kind, new EdgeState.Watched("", served.isCustom(), listing));
        });
        EdgeState before = store.edges().get(outbox.edge);
        Catalog catalog = new Catalog(resources, Set.of());
        if (!catalog.equals(before.catalog()) || !watched.equals(before.kinds())) {
            store.edges()
                    .update(
                            outbox.edge,
                            state -> state.with(catalog, state.version()).with(watched));
            store.copies()
                    .on(
                            outbox.edge,
                            (key, copy) -> !catalog.find(key.kind())
                                            .equals(before.catalog().find(key.kind()))
                                    || !Objects.equals(
                                            watched.get(key.kind()),
                                            before.kinds().get(key.kind())))
                    .forEach(stirred::add);
        }
    }

    private Resource resource(Kind kind, AgentNote.Served served) {
        Optional<Resource> onHub = store.hub().catalog().find(kind);
        return new Resource(
                kind,
                onHub.map(Resource::plural).orElse(served.plural()),
                onHub.map(Resource::shortNames).orElse(List.of()),
                onHub.map(Resource::isNamespaced).orElse(true),
                served.versions(),
                Set.of(),
                false);
    }

    private void describe(@Nullable AgentNote note, boolean hasToldAll) {
        EdgeState.Agent agent =
                new EdgeState.Agent(note == null ? "" : note.identity().agentVersion(), isListed, hasToldAll);
        String version = note == null ? "" : note.identity().kubernetesVersion();
        boolean hasLeft = hasToldAll && note != null && note.hasLeft();
        UnsearchedKinds unsearched =
                note == null ? UnsearchedKinds.NONE : note.account().unsearched();
        store.edges()
                .update(
                        outbox.edge,
                        state -> state.with(agent)
                                .with(unsearched)
                                .with(state.catalog(), version)
                                .left(hasLeft));
    }
}
