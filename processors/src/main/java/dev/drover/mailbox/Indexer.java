package dev.drover.mailbox;

import dev.drover.edge.Sponsor;
import dev.drover.model.CopyKey;
import dev.drover.model.Edge;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.plan.Count;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Composes the index for the works that a mailbox holds now. */
final class Indexer {
    /** For removals, and for rules, in characters. The rest follow once the agent has dealt with these. */
    private static final int ROOM = 384 * 1024;

    private final Store store;
    private final Sponsor sponsor;
    private final Duration unreachableAfter;

    Indexer(Store store, Sponsor sponsor, Duration unreachableAfter) {
        this.store = store;
        this.sponsor = sponsor;
        this.unreachableAfter = unreachableAfter;
    }

    /** A suspension holds everything at once, though each copy has yet to pass the gates again. */
    Index compose(Edge edge, Outbox outbox, List<Work> works, @Nullable AgentNote note, long serial) {
        Set<ObjectKey> stalled = new HashSet<>();
        outbox.postings.values().forEach(posting -> stalled.addAll(posting.stalls()));
        Set<ObjectKey> lettered = new HashSet<>();
        List<Index.Entry> entries = new ArrayList<>();
        for (Work work : works) {
            List<Integer> keep = new ArrayList<>();
            for (int place = 0; place < work.letters().size(); place++) {
                Letter letter = work.letters().get(place);
                lettered.add(letter.key());
                if (edge.isSuspended() || isKept(outbox, letter) || isStalled(outbox, letter, stalled)) {
                    keep.add(place);
                }
            }
            entries.add(new Index.Entry(work.name(), work.hash(), List.copyOf(keep)));
        }
        outbox.lagging.retainAll(lettered);
        return new Index(
                store.hubId(),
                count(note),
                serial,
                List.copyOf(entries),
                first(outbox, key -> !lettered.contains(key) && mayGo(edge, key), Posting::removal, remove -> 3),
                first(
                        outbox,
                        key -> true,
                        Posting::rule,
                        rule -> Json.write(Ids.write(rule.policies())).length() + 40),
                brief(edge, note));
    }

    /** Only its own posting holds a Namespace that the edge lacks, since another policy's copies may need it. */
    private static boolean isStalled(Outbox outbox, Letter letter, Set<ObjectKey> stalledPolicies) {
        Receipt receipt = outbox.receipts.get(letter.key());
        boolean isMissingNamespace = letter.key().is(Kind.NAMESPACE) && (receipt == null || receipt.seen() == null);
        return !isMissingNamespace
                && !Collections.disjoint(letter.put().origin().policies(), stalledPolicies);
    }

    /** A removal from before the start passes no gate until its agent tells of the copy. */
    private boolean mayGo(Edge edge, ObjectKey key) {
        return !edge.isSuspended()
                && (!isBraked(edge)
                        || store.copies().get(new CopyKey(edge.name(), key)).isPresent());
    }

    private boolean isBraked(Edge edge) {
        return store.brake().get().isEngaged() && !edge.isDraining();
    }

    /** What an index depends on, beside its postings, its works and its brief. */
    List<Boolean> holds(Edge edge) {
        return List.of(edge.isSuspended(), isBraked(edge));
    }

    /** A hold ends only with the letter that it was lifted for. The one before may be that of a restored hub. */
    private static boolean isKept(Outbox outbox, Letter stored) {
        Posting posting = outbox.of(stored.key());
        if (posting.letter() != null && posting.letter().seal().equals(stored.seal())) {
            outbox.lagging.remove(stored.key());
        }
        return posting.isKept() || outbox.lagging.contains(stored.key());
    }

    private static <T> Map<ObjectKey, T> first(
            Outbox outbox, Predicate<ObjectKey> test, Function<Posting, @Nullable T> part, ToIntFunction<T> size) {
        Map<ObjectKey, T> all = new TreeMap<>();
        outbox.postings.forEach((key, posting) -> Optional.ofNullable(part.apply(posting))
                .filter(any -> test.test(key))
                .ifPresent(value -> all.put(key, value)));
        int left = ROOM;
        Map<ObjectKey, T> fitting = new HashMap<>();
        for (Map.Entry<ObjectKey, T> each : all.entrySet()) {
            left -= each.getKey().id().length() + size.applyAsInt(each.getValue());
            if (left >= 0) {
                fitting.put(each.getKey(), each.getValue());
            }
        }
        return Map.copyOf(fitting);
    }

    /** An agent's count never falls, so the gaps before the one that it last told of are of no use to it. */
    Count count(@Nullable AgentNote note) {
        Count count = store.counter().saved();
        long told = note == null || !note.identity().hub().equals(store.hubId()) ? 0 : note.count();
        return new Count(
                count.value(),
                count.gaps().stream().filter(gap -> gap.before() > told).toList());
    }

    Index.Brief brief(Edge edge, @Nullable AgentNote note) {
        String servedBy = note == null ? "" : note.identity().servedBy();
        List<String> idle = note == null ? List.of() : note.account().idleJobs();
        return new Index.Brief(
                sponsor.identity(),
                unreachableAfter,
                edge.limits(),
                edge.isLeaving(),
                sponsor.hasEdge(servedBy) == Match.NO ? servedBy : "",
                idle.isEmpty()
                        ? idle
                        : idle.stream()
                                .limit(AgentNote.MOST_STRAYS)
                                .filter(sponsor.liveJobs().negate())
                                .toList(),
                note != null && note.account().hasLostJobs() ? sponsor.startedJobs(edge.name()) : Optional.empty());
    }
}
