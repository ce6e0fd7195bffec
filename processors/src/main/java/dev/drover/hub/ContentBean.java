package dev.drover.hub;

import static dev.drover.core.ProblemReason.HELD;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.camel.contract.Headers;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.kube.ClientExceptions;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.CacheSyncState;
import dev.drover.state.ChangeEvent;
import dev.drover.state.HelmRecordIndex;
import dev.drover.state.HubCache;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.Header;

/**
 * The bean {@code contents}: reads the content of the hub objects that have come to be needed, and drops that of the
 * others. Any thread may call it. No read fails an exchange: its failure is recorded for the verdicts to show.
 */
public final class ContentBean {
    private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(30);

    private final HubCache hub;
    private final ContentDemand demand;
    private final HubReader reader;
    private final Ticker ticker;

    /** The objects that were found to lack their content, and have not been placed again since. */
    private final Map<Kind, Set<ObjectKey>> awaited = new ConcurrentHashMap<>();

    private final Map<ObjectKey, CompletableFuture<Void>> singleReads = new ConcurrentHashMap<>();

    @GuardedBy("this")
    private long sweptAt;

    @GuardedBy("this")
    private int sweptReaders;

    public ContentBean(HubCache hub, ContentDemand demand, HubReader reader, Ticker ticker) {
        this.hub = hub;
        this.demand = demand;
        this.reader = reader;
        this.ticker = ticker;
        this.sweptAt = ticker.nanos();
    }

    /** Drops an object's content if nothing needs it. Returns the kinds in which a read has become due. */
    public List<Kind> review(@ExchangeProperty("DroverPlaced") ObjectKey key) {
        return reviewAll(Stream.concat(Stream.of(key), demand.recordsReadFor(key)));
    }

    /** Reviews every object, from time to time and when a user's source has started. */
    public synchronized List<Kind> sweep() {
        int readers = hub.contentReaders().size();
        if (readers == sweptReaders && !ticker.hasPassed(SWEEP_INTERVAL, sweptAt)) {
            return List.of();
        }
        sweptReaders = readers;
        sweptAt = ticker.nanos();
        return hub.hasListedControlKinds() ? reviewAll(hub.keys()) : List.of();
    }

    private List<Kind> reviewAll(Stream<ObjectKey> keys) {
        Set<Kind> due = new LinkedHashSet<>();
        keys.forEach(key -> {
            hub.get(key).filter(HubObject::hasContent).ifPresent(this::dropUnlessNeeded);
            if (isLacking(key)) {
                awaitedOf(key.kind()).add(key);
                due.add(key.kind());
            }
        });
        return List.copyOf(due);
    }

    private void dropUnlessNeeded(HubObject object) {
        if (!demand.isNeeded(object)) {
            hub.dropContent(object);
            // A policy that came meanwhile may have found the content still there, and would not ask for it again.
            if (demand.isNeeded(object)) {
                hub.addContent(object);
            }
        }
    }

    private boolean isLacking(ObjectKey key) {
        return hub.get(key)
                .filter(object -> !object.hasContent() && demand.isNeeded(object))
                .isPresent();
    }

    private Set<ObjectKey> awaitedOf(Kind kind) {
        return awaited.computeIfAbsent(kind, same -> ConcurrentHashMap.newKeySet());
    }

    /** Whether a policy has had no choice in force since it was created or edited. */
    public boolean isNewPolicy(@Header(Headers.OBJECT) ObjectKey key) {
        Policy policy = hub.policies().get(key);
        return policy != null && demand.placements().decision(policy) instanceof PlacementDecision.Waiting;
    }

    /** Reads what a new or edited policy needs, so that its objects are placed once and in order. */
    public CompletableFuture<Void> readForPolicy(@Header(Headers.OBJECT) ObjectKey policy) {
        // The records of the releases that it names tell which objects it selects.
        return read(demand.recordsReadFor(policy).toList())
                .thenCompose(done -> read(demand.matches().objectsOf(policy)));
    }

    /** Reads a copy's hub object, and returns the body. The copies on many edges share one request. */
    public CompletableFuture<Object> readSource(@Body Object body, @Header(Headers.OBJECT) ObjectKey key) {
        CompletableFuture<Void> shared = singleReads.computeIfAbsent(key, same -> read(List.of(key)));
        return shared.whenComplete((done, failure) -> singleReads.remove(key, shared))
                .thenApply(done -> body);
    }

    /** Reads the awaited objects of a kind. Returns the objects to place again. One call at a time for each kind. */
    public CompletableFuture<List<ObjectKey>> readAwaited(Kind kind) {
        List<ObjectKey> batch = List.copyOf(awaitedOf(kind));
        return read(batch).thenApply(done -> {
            // Removed before the test, so that a review which adds a key again meanwhile is not undone.
            batch.forEach(awaitedOf(kind)::remove);
            Map<Boolean, List<ObjectKey>> byIsLacking =
                    batch.stream().collect(Collectors.partitioningBy(this::isLacking));
            awaitedOf(kind).addAll(byIsLacking.getOrDefault(true, List.of()));
            List<ObjectKey> settled = byIsLacking.getOrDefault(false, List.of());
            if (demand.isReadByRoute(kind)) {
                settled.forEach(key -> hub.changes().publish(new ChangeEvent.OfObject(ChangeEvent.Type.CHANGED, key)));
            }
            return settled.stream().flatMap(this::withReleaseObjects).distinct().toList();
        });
    }

    /** A Helm record bears on the objects that name its release. */
    private Stream<ObjectKey> withReleaseObjects(ObjectKey key) {
        Stream<ObjectKey> naming = HelmRecordIndex.releaseRecordedIn(key).stream()
                .flatMap(release -> hub.helmRecords().objectsNaming(release.name()));
        return Stream.concat(Stream.of(key), naming);
    }

    public boolean isAnyAwaited(Kind kind) {
        return !awaitedOf(kind).isEmpty();
    }

    private CompletableFuture<Void> read(Collection<ObjectKey> keys) {
        Map<Kind, Set<ObjectKey>> lacking = keys.stream()
                .filter(this::isLacking)
                .collect(Collectors.groupingBy(ObjectKey::kind, Collectors.toSet()));
        return CompletableFuture.allOf(lacking.entrySet().stream()
                .map(ofKind -> reader.readEach(ofKind.getKey(), ofKind.getValue(), hub::addContent)
                        .handle((done, failure) -> failure == null ? CacheSyncState.COMPLETE : unreadable(failure))
                        .thenAccept(result -> hub.sync().recordContentRead(ofKind.getKey(), result)))
                .toArray(CompletableFuture<?>[]::new));
    }

    /**
     * For a command, whose cache no watch keeps up to date: reads whatever is needed, in the version that the hub has
     * now. What is read can make more objects needed, as a Helm record does. This blocks.
     */
    public void readAllLacking() {
        Set<ObjectKey> asked = new LinkedHashSet<>();
        for (List<ObjectKey> next = lackingBeyond(asked); !next.isEmpty(); next = lackingBeyond(asked)) {
            asked.addAll(next);
            next.stream()
                    .collect(Collectors.groupingBy(ObjectKey::kind, Collectors.toSet()))
                    .forEach((kind, keys) -> reader.readEach(kind, keys, hub::put)
                            .exceptionally(failure -> {
                                hub.setListing(kind, HubEventHandler.failure(kind, failure));
                                return null;
                            })
                            .join());
        }
    }

    private List<ObjectKey> lackingBeyond(Set<ObjectKey> asked) {
        return hub.keys().filter(key -> !asked.contains(key) && isLacking(key)).toList();
    }

    private static CacheSyncState unreadable(Throwable failure) {
        return CacheSyncState.failed(HELD, "the hub's object cannot be read: " + ClientExceptions.describe(failure));
    }
}
