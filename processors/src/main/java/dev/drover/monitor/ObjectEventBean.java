package dev.drover.monitor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.PartitionedKey;
import dev.drover.core.ProblemEntry;
import dev.drover.core.Ticker;
import dev.drover.hub.HubReader;
import dev.drover.monitor.rules.KubernetesEvent;
import dev.drover.monitor.rules.ObjectEventState;
import dev.drover.monitor.rules.ObjectEvents;
import dev.drover.monitor.rules.ObjectEvents.Announcement;
import dev.drover.monitor.rules.ObjectEvents.Subject;
import dev.drover.monitor.rules.ObjectProblems;
import dev.drover.state.HubQueries;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.apache.camel.Header;
import org.jspecify.annotations.Nullable;

/**
 * The bean {@code objectEvents}: the steps of {@code routes/object-events.yaml}. The queue that checks objects and the
 * queue that creates their Events both call it, and each changes an object's state in one atomic step of the map.
 */
public final class ObjectEventBean {
    /** An object with an announced problem is checked soon, so that even a short end of the problem is seen. */
    private static final Duration SHORT_DELAY = Duration.ofMillis(200);

    private static final Duration DELAY = Duration.ofSeconds(2);

    /** A problem that is first seen this soon after the start may have begun before the start. */
    private static final Duration STARTUP = Duration.ofMinutes(2);

    /** An object that is due an Event. The queue serves the namespaces in turn. */
    public record DueObject(ObjectKey object) implements PartitionedKey {
        @Override
        public String partition() {
            return KubernetesEvent.namespaceFor(object);
        }
    }

    private record Tracked(String uid, ObjectEventState state) {}

    private final HubQueries hub;
    private final ObjectProblemReader reader;
    private final HubReader hubReader;
    private final Ticker ticker;
    private final Clock clock;
    private final ReadPacer<ObjectKey> pacer;
    private final long startReading;
    private final Instant start;

    /** The objects that have a problem, or have had an Event. */
    private final Map<ObjectKey, Tracked> tracked = new ConcurrentHashMap<>();

    /** The newest stored Event of each object, until that object is first checked. Null until they have been read. */
    private volatile @Nullable Map<Subject, Announcement> stored;

    public ObjectEventBean(ObjectProblemReader reader, HubReader hubReader, Ticker ticker, Clock clock) {
        this.hub = reader.reports().hub();
        this.reader = reader;
        this.hubReader = hubReader;
        this.ticker = ticker;
        this.clock = clock;
        this.pacer = new ReadPacer<>(ticker);
        this.startReading = ticker.nanos();
        this.start = clock.instant();
    }

    /** The time of day, which does not jump while Drover runs. */
    private Instant now() {
        return start.plus(ticker.since(startReading));
    }

    /** Reads what earlier terms have announced. Returns false if the hub is away or busy. A refusal is an answer. */
    public CompletableFuture<Boolean> readStoredEvents() {
        Map<Subject, Announcement> newest = new ConcurrentHashMap<>();
        return hubReader
                .eventMetadata(
                        ObjectEvents.REASON_LABEL,
                        metadata -> ObjectEvents.read(metadata)
                                .ifPresent(event -> newest.merge(event.subject(), event, ObjectEventBean::newer)))
                .thenApply(hasAnswered -> {
                    if (hasAnswered) {
                        stored = newest;
                    }
                    return hasAnswered;
                });
    }

    private static Announcement newer(Announcement one, Announcement other) {
        return other.created().isBefore(one.created()) ? one : other;
    }

    /** How long to wait before checking an object whose copies have changed. */
    public Duration checkDelay(ObjectKey object) {
        Tracked known = tracked.get(object);
        return known != null && known.state().announced() != null ? SHORT_DELAY : DELAY;
    }

    /** Looks at an object's problems. Returns when to look again though no copy changes, or null for never. */
    public @Nullable Duration check(ObjectKey key) {
        Map<Subject, Announcement> earlier = stored;
        if (earlier == null) {
            return DELAY;
        }
        HubObject object = hub.get(key).filter(this::takesEvents).orElse(null);
        if (object == null) {
            tracked.remove(key);
            pacer.recordRead(key, 0);
            return null;
        }

        // In a large fleet some edge is always coming or going, and each has every one of its objects checked.
        Duration turn = pacer.delayOf(key);
        if (!turn.isZero()) {
            return turn;
        }
        List<CopyKey> copies = reader.reports().copies().of(key);
        pacer.recordRead(key, copies.size());
        ObjectProblems problems = reader.problemsOf(copies);
        Announcement last = earlier.remove(Subject.of(object));
        if (last != null) {
            tracked.put(key, new Tracked(object.uid(), ObjectEventState.ofStoredEvent(last.reason())));
        }
        boolean isFromEarlierTerm = stateOf(object).isFromEarlierTerm();
        ObjectProblems known = isFromEarlierTerm && !reader.knowsAllCopiesOf(key)
                ? new ObjectProblems(problems.entries(), false)
                : problems;
        Instant now = now();
        return update(object, state -> state.observe(known, now))
                .nextCheck(now)
                .map(time -> Duration.between(now, time))
                .orElse(null);
    }

    private boolean takesEvents(HubObject object) {
        return !object.isDeleting() && EventBean.isInLiveNamespace(hub, object.key());
    }

    /** The object as a key of the queue of Events, if an Event is due. */
    public List<DueObject> ifDue(ObjectKey key) {
        Tracked known = tracked.get(key);
        return known != null && known.state().due(now()).isPresent() ? List.of(new DueObject(key)) : List.of();
    }

    /** The Event that an object is due. Null if its problem has changed while it waited in the queue. */
    public @Nullable KubernetesEvent eventFor(@Header(Headers.OBJECT) ObjectKey key) {
        HubObject object = hub.get(key).filter(this::takesEvents).orElse(null);
        if (object == null) {
            return null;
        }
        ObjectProblems problems = reader.problemsOf(reader.reports().copies().of(key));
        Instant now = now();
        ObjectEventState state = update(object, before -> before.observe(problems, now));
        ObjectEventState.Change change = state.due(now).orElse(null);
        if (change == null) {
            return null;
        }
        List<JsonNode> statuses = reader.policyStatusesOf(key);
        ProblemEntry first = problems.first().orElseThrow();
        if (state.hasHadNoEvent()
                && change.since().isBefore(start.plus(STARTUP))
                && ObjectEvents.hasOutlivedItsEvent(object, first, statuses, clock.instant())) {
            update(object, before -> before.afterEvent(first.problem().reason(), now));
            return null;
        }
        boolean isAdmins = reader.isAdminsInTeamNamespace(key, first.edge());
        return ObjectEvents.event(object, problems, statuses, isAdmins, change.since(), clock.instant());
    }

    /** Records that the hub has taken an Event, or has refused it. Neither is sent again. */
    public void recordAnswered(
            @Header(Headers.OBJECT) ObjectKey key, @Header("DroverKubernetesEvent") KubernetesEvent event) {
        Announcement sent =
                ObjectEvents.read(event.json().tree().path("metadata")).orElseThrow();
        hub.get(key)
                .filter(object -> Subject.of(object).equals(sent.subject()))
                .ifPresent(object -> update(object, state -> state.afterEvent(sent.reason(), now())));
    }

    private ObjectEventState stateOf(HubObject object) {
        return stateIn(tracked.get(object.key()), object);
    }

    /** An object that was deleted and created again starts afresh. */
    private static ObjectEventState stateIn(@Nullable Tracked known, HubObject object) {
        return known != null && known.uid().equals(object.uid()) ? known.state() : ObjectEventState.NONE;
    }

    private ObjectEventState update(HubObject object, UnaryOperator<ObjectEventState> change) {
        Tracked result = tracked.compute(object.key(), (same, known) -> {
            ObjectEventState next = change.apply(stateIn(known, object));
            return next.equals(ObjectEventState.NONE) ? null : new Tracked(object.uid(), next);
        });
        return stateIn(result, object);
    }
}
