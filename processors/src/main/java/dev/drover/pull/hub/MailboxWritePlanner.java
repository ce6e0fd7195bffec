package dev.drover.pull.hub;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.SecretMask;
import dev.drover.core.Ticker;
import dev.drover.kube.http.ApiResponse;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxEntry;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.WorkManifest;
import dev.drover.state.CopyIndex;
import dev.drover.state.DeliveryState;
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
final class MailboxWritePlanner {
    /** So long are writes put off for copies that have yet to be judged, so that each work is written once. */
    private static final Duration SETTLING = Duration.ofSeconds(5);

    private static final Duration SOON = Duration.ofMillis(100);
    private static final Duration REFUSAL = Duration.ofSeconds(30);

    /** The answers that may be about one letter: it is too large, or a foreign CRD finds fault with it. */
    private static final Set<Integer> ABOUT_CONTENT = Set.of(400, 413, 422, 500);

    private final CopyIndex copies;
    private final Ticker ticker;
    private final MailboxIndexBuilder indexBuilder;
    private final DesiredMailbox desiredMailbox;

    /** The hash of each work that is known to be as Drover wrote it. */
    private final Map<String, String> sound = new HashMap<>();

    private final Map<String, ManifestWork.Edition> written = new HashMap<>();
    private final List<Predicate<ObservedMailbox>> awaited = new ArrayList<>();
    private final Set<ObjectKey> solitary = new HashSet<>();
    private ObservedMailbox matched = ObservedMailbox.EMPTY;
    private OptionalLong settlingSince = OptionalLong.empty();
    private List<Boolean> holds = List.of();
    private long serial;
    private long wroteAt;
    private boolean owesIndex;

    MailboxWritePlanner(
            CopyIndex copies, Ticker ticker, MailboxIndexBuilder indexBuilder, DesiredMailbox desiredMailbox) {
        this.copies = copies;
        this.ticker = ticker;
        this.indexBuilder = indexBuilder;
        this.desiredMailbox = desiredMailbox;
    }

    void trust(MailboxIndex index) {
        index.works().forEach(entry -> sound.put(entry.name(), entry.hash()));
    }

    @SuppressWarnings("ReferenceEquality")
    PullTransport.Round next(EdgeClusterSpec edge, ObservedMailbox mailbox, @Nullable AgentHeartbeat note) {
        awaited.removeIf(shows -> shows.test(mailbox) || ticker.hasPassed(DeliveryState.PATIENCE, wroteAt));
        if (!awaited.isEmpty()) {
            return PullTransport.Round.after(Duration.ofSeconds(1));
        }
        desiredMailbox.isDirty |= desiredMailbox.refusals.values().stream().anyMatch(this::isOld)
                || !holds.equals(indexBuilder.holds(edge));
        holds = indexBuilder.holds(edge);
        if (!desiredMailbox.isDirty && mailbox == matched && !owesIndex && isBriefed(edge, mailbox, note)) {
            return PullTransport.Round.NONE;
        }
        // The index follows each round of works, so that steady edits cannot keep a mailbox from being whole.
        Optional<MailboxWrite> owed = owesIndex ? index(edge, mailbox, note) : Optional.empty();
        owesIndex = owed.isPresent();
        if (owed.isPresent()) {
            return PullTransport.Round.of(List.of(owed.get()));
        }
        if (isSettling(mailbox)) {
            return PullTransport.Round.after(SOON);
        }
        List<MailboxWrite> works = works(mailbox);
        List<MailboxWrite> errands =
                works.isEmpty() ? index(edge, mailbox, note).stream().toList() : works;
        desiredMailbox.isDirty = !errands.isEmpty();
        matched = mailbox;
        return PullTransport.Round.of(errands);
    }

    private boolean isBriefed(EdgeClusterSpec edge, ObservedMailbox mailbox, @Nullable AgentHeartbeat note) {
        return mailbox.index()
                .filter(index -> index.brief().equals(indexBuilder.brief(edge, note)) && !index.isBehind(note))
                .isPresent();
    }

    private boolean isSettling(ObservedMailbox mailbox) {
        boolean isUnjudged = copies.on(desiredMailbox.edge, (key, copy) -> !desiredMailbox.postings.containsKey(key))
                        .findAny()
                        .isPresent()
                || mailbox.works().values().stream()
                        .filter(work -> !isSound(work))
                        .flatMap(work -> work.letters().stream())
                        .anyMatch(manifest -> desiredMailbox.of(manifest.key()).equals(MailboxEntry.NONE)
                                && desiredMailbox.postings.containsKey(manifest.key()));
        settlingSince = isUnjudged ? OptionalLong.of(settlingSince.orElseGet(ticker::nanos)) : OptionalLong.empty();
        return isUnjudged && !ticker.hasPassed(SETTLING, settlingSince.getAsLong());
    }

    private boolean isSound(ManifestWork work) {
        if (written.remove(work.name(), work.edition())) {
            sound.put(work.name(), work.hash());
        }
        return work.hash().equals(sound.get(work.name()));
    }

    private boolean isOld(DesiredMailbox.Refusal refusal) {
        return ticker.hasPassed(REFUSAL, refusal.time());
    }

    private List<MailboxWrite> works(ObservedMailbox mailbox) {
        Map<String, List<WorkManifest>> stored = new HashMap<>();
        Set<String> suspect = new HashSet<>();
        Map<ObjectKey, WorkManifest> held = new HashMap<>();
        mailbox.works().forEach((name, work) -> {
            stored.put(name, work.letters());
            if (isSound(work)) {
                work.letters().forEach(manifest -> held.put(manifest.key(), manifest));
            } else {
                suspect.add(name);
            }
        });
        List<MailboxWrite> errands = new ArrayList<>();
        solitary.retainAll(desiredMailbox.postings.keySet());
        ManifestWorkPacker.pack(stored, suspect, wanted(held), solitary::contains)
                .forEach((name, letters) -> {
                    ManifestWork work = mailbox.works().get(name);
                    Set<String> seals = work == null || suspect.contains(name)
                            ? Set.of()
                            : work.letters().stream().map(WorkManifest::seal).collect(Collectors.toSet());
                    List<WorkManifest> changed = letters.stream()
                            .filter(manifest -> !seals.contains(manifest.seal()))
                            .toList();
                    errands.add(
                            letters.isEmpty() && work != null
                                    ? new MailboxWrite.DropWork(work)
                                    : new MailboxWrite.PutWork(name, work != null, letters, changed));
                });
        return errands;
    }

    /** A letter that was refused a moment ago leaves its place to the one that the mailbox has. */
    private Map<ObjectKey, WorkManifest> wanted(Map<ObjectKey, WorkManifest> held) {
        Map<ObjectKey, WorkManifest> wanted = new HashMap<>();
        desiredMailbox.postings.forEach((key, posting) -> {
            WorkManifest manifest = posting.letter();
            DesiredMailbox.Refusal refusal = desiredMailbox.refusals.get(key);
            if (refusal != null && (manifest == null || !manifest.seal().equals(refusal.seal()))) {
                desiredMailbox.refusals.remove(key);
            } else if (refusal != null && !isOld(refusal)) {
                manifest = held.get(key);
            }
            if (manifest != null) {
                wanted.put(key, manifest);
            }
        });
        return wanted;
    }

    /** One that its agent refuses is written again. If the hub itself were behind, nothing would be written. */
    private Optional<MailboxWrite> index(EdgeClusterSpec edge, ObservedMailbox mailbox, @Nullable AgentHeartbeat note) {
        List<ManifestWork> works = new TreeMap<>(mailbox.works())
                .values().stream().filter(this::isSound).toList();
        serial = Math.max(
                serial,
                Math.max(mailbox.index().map(MailboxIndex::serial).orElse(0L), note == null ? 0 : note.serial()));
        MailboxIndex index = indexBuilder.compose(edge, desiredMailbox, works, note, serial + 1);
        boolean isStored = mailbox.index()
                .filter(stored -> stored.saysTheSameAs(index) && !stored.isBehind(note))
                .isPresent();
        return isStored ? Optional.empty() : Optional.of(new MailboxWrite.PutIndex(index, mailbox.stored() != null));
    }

    /** Takes the hub's answer, and returns the copies whose problem it changes. */
    List<ObjectKey> record(MailboxWrite write, ApiResponse response) {
        desiredMailbox.isDirty = true;
        if (write instanceof MailboxWrite.PutIndex) {
            owesIndex = false;
        } else if (!(write instanceof MailboxWrite.Build)) {
            owesIndex = true;
        }
        if (response.isOk()) {
            return took(write, response);
        }
        if (!isAboutALetter(write, response) || !(write instanceof MailboxWrite.PutWork put)) {
            return List.of();
        }
        if (put.changed().size() > 1) { // Alone, each will show whether it is the one.
            put.changed().forEach(manifest -> solitary.add(manifest.key()));
            return List.of();
        }
        WorkManifest manifest = put.changed().get(0);
        Problem problem = new Problem(
                ProblemReason.REJECTED, "the hub does not take it into the mailbox: " + words(put, response));
        desiredMailbox.refusals.put(
                manifest.key(), new DesiredMailbox.Refusal(manifest.seal(), problem, ticker.nanos()));
        return List.of(manifest.key());
    }

    static boolean isAboutALetter(MailboxWrite write, ApiResponse response) {
        return write instanceof MailboxWrite.PutWork put
                && !put.changed().isEmpty()
                && ABOUT_CONTENT.contains(response.code());
    }

    /** An admission policy can quote what it was given. */
    static String words(MailboxWrite write, ApiResponse response) {
        String words = response.message();
        for (WorkManifest manifest :
                write instanceof MailboxWrite.PutWork put ? put.letters() : List.<WorkManifest>of()) {
            words = SecretMask.apply(words, manifest.key(), manifest.put().body());
        }
        return words;
    }

    private List<ObjectKey> took(MailboxWrite write, ApiResponse response) {
        long version = CopyIndex.versionOf(response.resourceVersion());
        wroteAt = ticker.nanos();
        if (write instanceof MailboxWrite.PutIndex) {
            awaited.add(box -> box.stored() != null && box.stored().version() >= version);
        } else if (write instanceof MailboxWrite.DropWork drop) {
            sound.remove(drop.work().name());
            awaited.add(box -> !box.works().containsKey(drop.work().name()));
        } else if (write instanceof MailboxWrite.PutWork put) {
            String name = put.name();
            written.put(name, ManifestWork.Edition.of(response.json()));
            awaited.add(box -> Optional.ofNullable(box.works().get(name))
                    .filter(work -> work.version() >= version)
                    .isPresent());
            return put.changed().stream()
                    .map(WorkManifest::key)
                    .filter(key -> desiredMailbox.refusals.remove(key) != null)
                    .toList();
        }
        return List.of();
    }
}
