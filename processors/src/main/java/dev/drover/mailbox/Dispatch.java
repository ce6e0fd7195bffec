package dev.drover.mailbox;

import dev.drover.kube.Reply;
import dev.drover.model.Edge;
import dev.drover.model.ObjectKey;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.SecretMask;
import dev.drover.store.Copies;
import dev.drover.store.Progress;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out the next writes to one mailbox, from its outbox and what the watches show, and takes their answers. */
final class Dispatch {
    /** So long are writes put off for copies that have yet to be judged, so that each work is written once. */
    private static final Duration SETTLING = Duration.ofSeconds(5);

    private static final Duration SOON = Duration.ofMillis(100);
    private static final Duration REFUSAL = Duration.ofSeconds(30);

    /** The answers that may be about one letter: it is too large, or a foreign CRD finds fault with it. */
    private static final Set<Integer> ABOUT_CONTENT = Set.of(400, 413, 422, 500);

    private final Store store;
    private final Indexer indexer;
    private final Outbox outbox;

    /** The hash of each work that is known to be as Drover wrote it. */
    private final Map<String, String> sound = new HashMap<>();

    private final Map<String, Work.Edition> written = new HashMap<>();
    private final List<Predicate<Mailbox>> awaited = new ArrayList<>();
    private final Set<ObjectKey> solitary = new HashSet<>();
    private Mailbox matched = Mailbox.EMPTY;
    private OptionalLong settlingSince = OptionalLong.empty();
    private List<Boolean> holds = List.of();
    private long serial;
    private long wroteAt;
    private boolean owesIndex;

    Dispatch(Store store, Indexer indexer, Outbox outbox) {
        this.store = store;
        this.indexer = indexer;
        this.outbox = outbox;
    }

    void trust(Index index) {
        index.works().forEach(entry -> sound.put(entry.name(), entry.hash()));
    }

    @SuppressWarnings("ReferenceEquality")
    Mailroom.Round next(Edge edge, Mailbox mailbox, @Nullable AgentNote note) {
        awaited.removeIf(shows -> shows.test(mailbox) || store.ticker().hasPassed(Progress.PATIENCE, wroteAt));
        if (!awaited.isEmpty()) {
            return Mailroom.Round.after(Duration.ofSeconds(1));
        }
        outbox.isDirty |= outbox.refusals.values().stream().anyMatch(this::isOld) || !holds.equals(indexer.holds(edge));
        holds = indexer.holds(edge);
        if (!outbox.isDirty && mailbox == matched && !owesIndex && isBriefed(edge, mailbox, note)) {
            return Mailroom.Round.NONE;
        }
        // The index follows each round of works, so that steady edits cannot keep a mailbox from being whole.
        Optional<Errand> owed = owesIndex ? index(edge, mailbox, note) : Optional.empty();
        owesIndex = owed.isPresent();
        if (owed.isPresent()) {
            return Mailroom.Round.of(List.of(owed.get()));
        }
        if (isSettling(mailbox)) {
            return Mailroom.Round.after(SOON);
        }
        List<Errand> works = works(mailbox);
        List<Errand> errands =
                works.isEmpty() ? index(edge, mailbox, note).stream().toList() : works;
        outbox.isDirty = !errands.isEmpty();
        matched = mailbox;
        return Mailroom.Round.of(errands);
    }

    private boolean isBriefed(Edge edge, Mailbox mailbox, @Nullable AgentNote note) {
        return mailbox.index()
                .filter(index -> index.brief().equals(indexer.brief(edge, note)) && !index.isBehind(note))
                .isPresent();
    }

    private boolean isSettling(Mailbox mailbox) {
        boolean isUnjudged = store.copies()
                        .on(outbox.edge, (key, copy) -> !outbox.postings.containsKey(key))
                        .findAny()
                        .isPresent()
                || mailbox.works().values().stream()
                        .filter(work -> !isSound(work))
                        .flatMap(work -> work.letters().stream())
                        .anyMatch(letter -> outbox.of(letter.key()).equals(Posting.NONE)
                                && outbox.postings.containsKey(letter.key()));
        settlingSince =
                isUnjudged ? OptionalLong.of(settlingSince.orElseGet(store.ticker()::nanos)) : OptionalLong.empty();
        return isUnjudged && !store.ticker().hasPassed(SETTLING, settlingSince.getAsLong());
    }

    private boolean isSound(Work work) {
        if (written.remove(work.name(), work.edition())) {
            sound.put(work.name(), work.hash());
        }
        return work.hash().equals(sound.get(work.name()));
    }

    private boolean isOld(Outbox.Refusal refusal) {
        return store.ticker().hasPassed(REFUSAL, refusal.time());
    }

    private List<Errand> works(Mailbox mailbox) {
        Map<String, List<Letter>> stored = new HashMap<>();
        Set<String> suspect = new HashSet<>();
        Map<ObjectKey, Letter> held = new HashMap<>();
        mailbox.works().forEach((name, work) -> {
            stored.put(name, work.letters());
            if (isSound(work)) {
                work.letters().forEach(letter -> held.put(letter.key(), letter));
            } else {
                suspect.add(name);
            }
        });
        List<Errand> errands = new ArrayList<>();
        solitary.retainAll(outbox.postings.keySet());
        Packer.pack(stored, suspect, wanted(held), solitary::contains).forEach((name, letters) -> {
            Work work = mailbox.works().get(name);
            Set<String> seals = work == null || suspect.contains(name)
                    ? Set.of()
                    : work.letters().stream().map(Letter::seal).collect(Collectors.toSet());
            List<Letter> changed = letters.stream()
                    .filter(letter -> !seals.contains(letter.seal()))
                    .toList();
            errands.add(
                    letters.isEmpty() && work != null
                            ? new Errand.DropWork(work)
                            : new Errand.PutWork(name, work != null, letters, changed));
        });
        return errands;
    }

    /** A letter that was refused a moment ago leaves its place to the one that the mailbox has. */
    private Map<ObjectKey, Letter> wanted(Map<ObjectKey, Letter> held) {
        Map<ObjectKey, Letter> wanted = new HashMap<>();
        outbox.postings.forEach((key, posting) -> {
            Letter letter = posting.letter();
            Outbox.Refusal refusal = outbox.refusals.get(key);
            if (refusal != null && (letter == null || !letter.seal().equals(refusal.seal()))) {
                outbox.refusals.remove(key);
            } else if (refusal != null && !isOld(refusal)) {
                letter = held.get(key);
            }
            if (letter != null) {
                wanted.put(key, letter);
            }
        });
        return wanted;
    }

    /** One that its agent refuses is written again. If the hub itself were behind, nothing would be written. */
    private Optional<Errand> index(Edge edge, Mailbox mailbox, @Nullable AgentNote note) {
        List<Work> works = new TreeMap<>(mailbox.works())
                .values().stream().filter(this::isSound).toList();
        serial = Math.max(
                serial, Math.max(mailbox.index().map(Index::serial).orElse(0L), note == null ? 0 : note.serial()));
        Index index = indexer.compose(edge, outbox, works, note, serial + 1);
        boolean isStored = mailbox.index()
                .filter(stored -> stored.saysTheSameAs(index) && !stored.isBehind(note))
                .isPresent();
        return isStored ? Optional.empty() : Optional.of(new Errand.PutIndex(index, mailbox.stored() != null));
    }

    /** Takes the hub's answer, and returns the copies whose problem it changes. */
    List<ObjectKey> record(Errand errand, Reply reply) {
        outbox.isDirty = true;
        if (errand instanceof Errand.PutIndex) {
            owesIndex = false;
        } else if (!(errand instanceof Errand.Build)) {
            owesIndex = true;
        }
        if (reply.isOk()) {
            return took(errand, reply);
        }
        if (!isAboutALetter(errand, reply) || !(errand instanceof Errand.PutWork put)) {
            return List.of();
        }
        if (put.changed().size() > 1) { // Alone, each will show whether it is the one.
            put.changed().forEach(letter -> solitary.add(letter.key()));
            return List.of();
        }
        Letter letter = put.changed().get(0);
        Problem problem =
                new Problem(Reason.REJECTED, "the hub does not take it into the mailbox: " + words(put, reply));
        outbox.refusals.put(
                letter.key(),
                new Outbox.Refusal(letter.seal(), problem, store.ticker().nanos()));
        return List.of(letter.key());
    }

    static boolean isAboutALetter(Errand errand, Reply reply) {
        return errand instanceof Errand.PutWork put && !put.changed().isEmpty() && ABOUT_CONTENT.contains(reply.code());
    }

    /** An admission policy can quote what it was given. */
    static String words(Errand errand, Reply reply) {
        String words = reply.message();
        for (Letter letter : errand instanceof Errand.PutWork put ? put.letters() : List.<Letter>of()) {
            words = SecretMask.apply(words, letter.key(), letter.put().body());
        }
        return words;
    }

    private List<ObjectKey> took(Errand errand, Reply reply) {
        long version = Copies.versionOf(reply.resourceVersion());
        wroteAt = store.ticker().nanos();
        if (errand instanceof Errand.PutIndex) {
            awaited.add(box -> box.stored() != null && box.stored().version() >= version);
        } else if (errand instanceof Errand.DropWork drop) {
            sound.remove(drop.work().name());
            awaited.add(box -> !box.works().containsKey(drop.work().name()));
        } else if (errand instanceof Errand.PutWork put) {
            String name = put.name();
            written.put(name, Work.Edition.of(reply.json()));
            awaited.add(box -> Optional.ofNullable(box.works().get(name))
                    .filter(work -> work.version() >= version)
                    .isPresent());
            return put.changed().stream()
                    .map(Letter::key)
                    .filter(key -> outbox.refusals.remove(key) != null)
                    .toList();
        }
        return List.of();
    }
}
