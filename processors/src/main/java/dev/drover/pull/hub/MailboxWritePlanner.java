package dev.drover.pull.hub;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.SecretMask;
import dev.drover.core.Ticker;
import dev.drover.kube.ApiResponse;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxEntry;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.ManifestWorkPacker;
import dev.drover.pull.format.WorkManifest;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyQueries;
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

/**
 * Plans the writes that make one stored mailbox match its {@link DesiredMailbox}, and records the hub's responses.
 * Callers hold the edge's lock in {@link PullTransport}.
 */
final class MailboxWritePlanner {
    /** How long writes wait for copies that have yet to be reconciled, so that each work is written once. */
    private static final Duration MAX_BATCH_DELAY = Duration.ofSeconds(5);

    private static final Duration SOON = Duration.ofMillis(100);
    private static final Duration REFUSAL_BACKOFF = Duration.ofSeconds(30);

    /** The codes that one manifest can cause: it is too large, or another project's CRD rejects it. */
    private static final Set<Integer> CONTENT_ERRORS = Set.of(400, 413, 422, 500);

    private final CopyQueries copies;
    private final Ticker ticker;
    private final MailboxIndexBuilder indexBuilder;
    private final DesiredMailbox desired;

    private final Map<String, ManifestWork.SpecVersion> written = new HashMap<>();
    private final List<Predicate<ObservedMailbox>> awaitedEvents = new ArrayList<>();
    private final Set<ObjectKey> isolated = new HashSet<>();
    private ObservedMailbox lastReconciled = ObservedMailbox.EMPTY;
    private OptionalLong batchingSince = OptionalLong.empty();
    private List<Object> holds = List.of();
    private long serial;
    private long wroteAt;
    private boolean isIndexDue;

    MailboxWritePlanner(CopyQueries copies, Ticker ticker, MailboxIndexBuilder indexBuilder, DesiredMailbox desired) {
        this.copies = copies;
        this.ticker = ticker;
        this.indexBuilder = indexBuilder;
        this.desired = desired;
    }

    @SuppressWarnings("ReferenceEquality")
    MailboxWrite.Batch plan(EdgeClusterSpec edge, ObservedMailbox mailbox, @Nullable AgentHeartbeat heartbeat) {
        awaitedEvents.removeIf(shows -> shows.test(mailbox) || ticker.hasPassed(DeliveryState.WATCH_TIMEOUT, wroteAt));
        if (!awaitedEvents.isEmpty()) {
            return MailboxWrite.Batch.after(Duration.ofSeconds(1));
        }
        desired.isDirty |=
                desired.refusals.values().stream().anyMatch(this::isExpired) || !holds.equals(indexBuilder.holds(edge));
        holds = indexBuilder.holds(edge);
        boolean isUnchanged = !desired.isDirty && mailbox == lastReconciled && !isIndexDue;
        if (isUnchanged && hasCurrentHubInfo(edge, mailbox, heartbeat)) {
            return MailboxWrite.Batch.NONE;
        }
        // The index follows each batch of works, so that steady edits cannot keep a mailbox incomplete.
        Optional<MailboxWrite> dueIndex = isIndexDue ? planIndex(edge, mailbox, heartbeat) : Optional.empty();
        isIndexDue = dueIndex.isPresent();
        if (dueIndex.isPresent()) {
            return MailboxWrite.Batch.of(List.of(dueIndex.get()));
        }
        if (shouldAwaitMoreEntries(mailbox)) {
            return MailboxWrite.Batch.after(SOON);
        }
        List<MailboxWrite> works = planWorks(mailbox);
        List<MailboxWrite> writes =
                works.isEmpty() ? planIndex(edge, mailbox, heartbeat).stream().toList() : works;
        desired.isDirty = !writes.isEmpty();
        lastReconciled = mailbox;
        return MailboxWrite.Batch.of(writes);
    }

    private boolean hasCurrentHubInfo(
            EdgeClusterSpec edge, ObservedMailbox mailbox, @Nullable AgentHeartbeat heartbeat) {
        MailboxIndex index = mailbox.index().orElse(null);
        return index != null
                && index.hubInfo().equals(indexBuilder.hubInfo(edge, heartbeat))
                && !index.isBehind(heartbeat);
    }

    private boolean shouldAwaitMoreEntries(ObservedMailbox mailbox) {
        boolean hasUnreconciled = copies.anyOn(desired.edge, (key, copy) -> !desired.entries.containsKey(key))
                || mailbox.works().values().stream()
                        .filter(work -> !isVerified(work))
                        .flatMap(work -> work.manifests().stream())
                        .anyMatch(manifest -> desired.of(manifest.key()).equals(MailboxEntry.NONE)
                                && desired.entries.containsKey(manifest.key()));
        batchingSince =
                hasUnreconciled ? OptionalLong.of(batchingSince.orElseGet(ticker::nanos)) : OptionalLong.empty();
        return hasUnreconciled && !ticker.hasPassed(MAX_BATCH_DELAY, batchingSince.getAsLong());
    }

    private boolean isVerified(ManifestWork work) {
        if (written.remove(work.name(), work.specVersion())) {
            desired.verifiedHashes.put(work.name(), work.hash());
        }
        return work.hash().equals(desired.verifiedHashes.get(work.name()));
    }

    private boolean isExpired(DesiredMailbox.Refusal refusal) {
        return ticker.hasPassed(REFUSAL_BACKOFF, refusal.time());
    }

    private List<MailboxWrite> planWorks(ObservedMailbox mailbox) {
        Map<String, List<WorkManifest>> stored = new HashMap<>();
        Set<String> suspect = new HashSet<>();
        Map<ObjectKey, WorkManifest> held = new HashMap<>();
        mailbox.works().forEach((name, work) -> {
            stored.put(name, work.manifests());
            if (isVerified(work)) {
                work.manifests().forEach(manifest -> held.put(manifest.key(), manifest));
            } else {
                suspect.add(name);
            }
        });
        List<MailboxWrite> writes = new ArrayList<>();
        isolated.retainAll(desired.entries.keySet());
        ManifestWorkPacker.pack(stored, suspect, wanted(held), isolated::contains)
                .forEach((name, manifests) -> {
                    ManifestWork work = mailbox.works().get(name);
                    Set<String> digests = work == null || suspect.contains(name)
                            ? Set.of()
                            : work.manifests().stream()
                                    .map(WorkManifest::digest)
                                    .collect(Collectors.toSet());
                    List<WorkManifest> changed = manifests.stream()
                            .filter(manifest -> !digests.contains(manifest.digest()))
                            .toList();
                    MailboxWrite put = new MailboxWrite.PutWork(name, work != null, manifests, changed);
                    writes.add(manifests.isEmpty() && work != null ? new MailboxWrite.DeleteWork(work) : put);
                });
        return writes;
    }

    /** While a manifest's refusal is recent, the mailbox keeps the manifest that it has. */
    private Map<ObjectKey, WorkManifest> wanted(Map<ObjectKey, WorkManifest> held) {
        Map<ObjectKey, WorkManifest> wanted = new HashMap<>();
        desired.entries.forEach((key, entry) -> {
            WorkManifest manifest = entry.manifest();
            DesiredMailbox.Refusal refusal = desired.refusals.get(key);
            if (refusal != null && (manifest == null || !manifest.digest().equals(refusal.digest()))) {
                desired.refusals.remove(key);
            } else if (refusal != null && !isExpired(refusal)) {
                manifest = held.get(key);
            }
            if (manifest != null) {
                wanted.put(key, manifest);
            }
        });
        return wanted;
    }

    /** An index that the agent refuses is written again. If the hub itself is behind, no write is planned at all. */
    private Optional<MailboxWrite> planIndex(
            EdgeClusterSpec edge, ObservedMailbox mailbox, @Nullable AgentHeartbeat heartbeat) {
        List<ManifestWork> works = new TreeMap<>(mailbox.works())
                .values().stream().filter(this::isVerified).toList();
        long storedSerial = mailbox.index().map(MailboxIndex::serial).orElse(0L);
        serial = Math.max(serial, Math.max(storedSerial, heartbeat == null ? 0 : heartbeat.serial()));
        MailboxIndex index = indexBuilder.build(edge, desired, works, heartbeat, serial + 1);
        boolean isStored = mailbox.index()
                .filter(stored -> stored.hasSameContentAs(index) && !stored.isBehind(heartbeat))
                .isPresent();
        return isStored ? Optional.empty() : Optional.of(new MailboxWrite.PutIndex(index, mailbox.stored() != null));
    }

    /** Records the hub's response to a write, and returns the copies whose problem that changes. */
    List<CopyKey> recordResponse(MailboxWrite write, ApiResponse response) {
        desired.isDirty = true;
        boolean isResource = write instanceof MailboxWrite.CreateResource;
        if (!isResource) {
            isIndexDue = !(write instanceof MailboxWrite.PutIndex);
        }
        if (response.isOk()) {
            return recordSuccess(write, response);
        }
        if (write instanceof MailboxWrite.PutWork put
                && !put.changed().isEmpty()
                && CONTENT_ERRORS.contains(response.code())) {
            return recordRefusal(put, response);
        }
        if (response.isOutage() || response.isConflict() || (response.isNotFound() && !isResource)) {
            return List.of();
        }
        return setWriteProblem(new Problem(
                response.code() == 403 ? ProblemReason.FORBIDDEN : ProblemReason.REJECTED,
                "the hub does not take a write to the mailbox: " + maskedMessage(write, response)));
    }

    /** Sets or clears why the mailbox cannot be written, and returns the copies that must show the change. */
    List<CopyKey> setWriteProblem(@Nullable Problem problem) {
        return desired.setWriteProblem(problem)
                ? copies.on(desired.edge, (key, copy) -> true).toList()
                : List.of();
    }

    private List<CopyKey> recordRefusal(MailboxWrite.PutWork put, ApiResponse response) {
        if (put.changed().size() > 1) { // Isolate each manifest in its own work to find the cause.
            put.changed().forEach(manifest -> isolated.add(manifest.key()));
            return List.of();
        }
        WorkManifest manifest = put.changed().get(0);
        Problem problem = new Problem(
                ProblemReason.REJECTED, "the hub does not take it into the mailbox: " + maskedMessage(put, response));
        desired.refusals.put(manifest.key(), new DesiredMailbox.Refusal(manifest.digest(), problem, ticker.nanos()));
        return List.of(new CopyKey(desired.edge, manifest.key()));
    }

    /** An admission policy can quote a Secret that it was given. */
    private static String maskedMessage(MailboxWrite write, ApiResponse response) {
        String message = response.message();
        for (WorkManifest manifest :
                write instanceof MailboxWrite.PutWork put ? put.manifests() : List.<WorkManifest>of()) {
            message = SecretMask.apply(message, manifest.key(), manifest.put().body());
        }
        return message;
    }

    private List<CopyKey> recordSuccess(MailboxWrite write, ApiResponse response) {
        long version = CopyIndex.versionOf(response.resourceVersion());
        wroteAt = ticker.nanos();
        if (write instanceof MailboxWrite.PutIndex) {
            awaitedEvents.add(
                    mailbox -> mailbox.stored() != null && mailbox.stored().version() >= version);
        } else if (write instanceof MailboxWrite.DeleteWork delete) {
            String name = delete.work().name();
            desired.verifiedHashes.remove(name);
            awaitedEvents.add(mailbox -> !mailbox.works().containsKey(name));
        } else if (write instanceof MailboxWrite.PutWork put) {
            String name = put.name();
            written.put(name, ManifestWork.SpecVersion.of(response.json()));
            awaitedEvents.add(mailbox -> Optional.ofNullable(mailbox.works().get(name))
                    .filter(work -> work.version() >= version)
                    .isPresent());
            return put.changed().stream()
                    .map(WorkManifest::key)
                    .filter(key -> desired.refusals.remove(key) != null)
                    .map(key -> new CopyKey(desired.edge, key))
                    .toList();
        }
        return List.of();
    }
}
