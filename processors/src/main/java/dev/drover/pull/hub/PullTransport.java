package dev.drover.pull.hub;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.MatchResult;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.core.TransportType;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.DeliveryRecorder;
import dev.drover.delivery.EdgeTransport;
import dev.drover.delivery.PodReader;
import dev.drover.delivery.rules.Action;
import dev.drover.edge.HubFacts;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.ApiResponse;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.cache.MailboxCacheSync;
import dev.drover.pull.cache.ObservedAgentLease;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxResources;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.report.rules.Conditions;
import dev.drover.report.rules.ListingFailure;
import dev.drover.safety.BrakeGate;
import dev.drover.state.BrakeState;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import dev.drover.state.WriteFreeze;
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
public final class PullTransport implements EdgeTransport {
    private static final Duration AGAIN = Duration.ofSeconds(1);
    private static final EdgeHealth STARTING = new EdgeHealth(
            EdgeHealth.State.UNHEARD, ProblemReason.UNREACHABLE.word(), "its agent has yet to take up its mailbox");

    /** The writes that are due, in order. With none, the pause says when to look again, if an event will not. */
    public record Round(List<MailboxWrite> errands, Optional<Duration> pause) {
        public static final Round NONE = of(List.of());

        public static Round of(List<MailboxWrite> errands) {
            return new Round(errands, Optional.empty());
        }

        public static Round after(Duration pause) {
            return new Round(List.of(), Optional.of(pause));
        }
    }

    /** It is the lock of its parts. */
    private static final class Desk {
        final DesiredMailbox outbox;
        final AgentReportImporter collector;
        final MailboxWritePlanner dispatch;
        final AgentHealthTracker presence;

        Desk(PullTransport room, String edge) {
            this.outbox = new DesiredMailbox(edge);
            this.collector = new AgentReportImporter(
                    room.hubCache, room.copies, room.edgeStates, room.jobRuns, room.restoreGuard, outbox);
            this.dispatch = new MailboxWritePlanner(room.copies, room.ticker, room.indexBuilder, outbox);
            this.presence = new AgentHealthTracker(room.ticker, room.unreachableAfter);
        }
    }

    private final HubQueries hubCache;
    private final CopyIndex copies;
    private final EdgeStateIndex edgeStates;
    private final JobRunIndex jobRuns;
    private final RestoreGuard restoreGuard;
    private final WriteFreeze writeFreeze;
    private final Ticker ticker;
    private final HubFacts hubFacts;
    private final MailboxCache mailboxes;
    private final MailboxCacheSync cacheSync;
    private final Duration unreachableAfter;
    private final PullDeliveryRecorder recorder;
    private final MailboxIndexBuilder indexBuilder;
    private final Map<String, Desk> desks = new ConcurrentHashMap<>();

    public PullTransport(
            HubQueries hubCache,
            CopyIndex copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard,
            WriteFreeze writeFreeze,
            BrakeState brakeState,
            BrakeGate brakeGate,
            Ticker ticker,
            HubFacts hubFacts,
            MailboxCache mailboxes,
            MailboxCacheSync cacheSync,
            Duration unreachableAfter) {
        this.hubCache = hubCache;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.restoreGuard = restoreGuard;
        this.writeFreeze = writeFreeze;
        this.ticker = ticker;
        this.hubFacts = hubFacts;
        this.mailboxes = mailboxes;
        this.cacheSync = cacheSync;
        this.unreachableAfter = unreachableAfter;
        this.recorder = new PullDeliveryRecorder(hubCache, copies, edgeStates, jobRuns, brakeGate);
        this.indexBuilder =
                new MailboxIndexBuilder(hubCache, copies, restoreGuard, brakeState, hubFacts, unreachableAfter);
    }

    private <T> T at(String edge, Function<Desk, T> work) {
        Desk desk = desks.computeIfAbsent(edge, name -> new Desk(this, name));
        synchronized (desk) {
            return work.apply(desk);
        }
    }

    @Override
    public boolean forget(String edge) {
        return desks.remove(edge) != null;
    }

    @Override
    public void takeOver(String edge) {
        at(edge, desk -> desk.outbox.wasPushed = true);
    }

    public DeliveryRecorder.Sequel post(CopyKey copy, DesiredState desired) {
        return at(copy.edge(), desk -> recorder.post(desk.outbox, copy, desired));
    }

    /** What is due for a copy, for a command that only looks. How it stands under the second order is recorded. */
    public Action foresee(CopyKey copy, DesiredState desired, DesiredState recorded) {
        return at(copy.edge(), desk -> {
            recorder.record(desk.outbox, copy, recorded, recorder.decide(desk.outbox, copy, recorded));
            copies.forgetIfWithdrawn(copy);
            return recorder.decide(desk.outbox, copy, desired);
        });
    }

    /** The copy as its mailbox has it. */
    public Optional<ObjectNode> posted(CopyKey copy) {
        return at(
                        copy.edge(),
                        desk -> Optional.ofNullable(
                                desk.outbox.of(copy.object()).manifest()))
                .map(manifest -> manifest.put().body().tree());
    }

    @Override
    public PodReader pods() {
        return copy -> CompletableFuture.completedFuture(
                at(copy.edge(), desk -> Optional.ofNullable(desk.outbox.statuses.get(copy.object())))
                        .map(AgentCopyStatus::podDiagnosis));
    }

    /** Takes in an edge's reports and judges its health. Returns the copies to look at again. */
    public List<CopyKey> collect(String edge) {
        return at(edge, desk -> {
            ObservedAgentLease lease = mailboxes.lease(edge).orElse(null);
            EdgeHealth before = edgeStates.get(edge).health();
            EdgeHealth health = cacheSync
                    .failure()
                    .filter(cause -> Set.of(403, 404).contains(ClientExceptions.code(cause)))
                    .map(PullTransport::unlisted)
                    .orElseGet(() -> desk.presence.evaluate(
                            before,
                            lease,
                            said(lease),
                            isReadable(desk) ? cacheSync.syncedSince() : OptionalLong.empty()));
            List<CopyKey> stirred = isReadable(desk) ? read(desk, lease) : List.of();
            if (desk.outbox.isLoaded || !health.is(EdgeHealth.State.READY)) {
                edgeStates.recordAgentHealth(edge, health);
            }
            edgeStates.discount(edge, cacheSync.syncedSince());
            return stirred;
        });
    }

    /** Likewise for a command, from one listing. Drover's own verdict counts if it has found the edge lost. */
    public void glance(String edge, Instant now) {
        Optional<EdgeHealth> lost = hubCache.get(ObjectKey.ofEdge(edge))
                .map(object -> Conditions.find(object.status().tree(), "Ready"))
                .filter(ListingFailure::meansOutage)
                .map(ready -> new EdgeHealth(
                        EdgeHealth.State.DOWN,
                        ready.path("reason").asText(),
                        ready.path("message").asText()));
        EdgeHealth health = cacheSync
                .failure()
                .map(PullTransport::unlisted)
                .orElseGet(() -> at(edge, desk -> {
                    ObservedAgentLease lease = mailboxes.lease(edge).orElse(null);
                    read(desk, lease);
                    return lost.orElseGet(() -> desk.presence.evaluateOnce(lease, said(lease), now));
                }));
        edgeStates.recordAgentHealth(edge, health);
    }

    private boolean isReadable(Desk desk) {
        return cacheSync.syncedSince().isPresent() && (desk.outbox.isLoaded || hubCache.isSettled());
    }

    private static EdgeHealth unlisted(Throwable cause) {
        return new EdgeHealth(
                EdgeHealth.State.DOWN,
                "NoMailbox",
                ClientExceptions.code(cause) == 404
                        ? "the hub lacks the CRDs of pull mode; run `drover install`"
                        : MessageText.oneLine(
                                "the hub's mailboxes cannot be listed: " + ClientExceptions.describe(cause)));
    }

    /** What an agent's note comes to. One that only lacks an index, or the hub's word on a duplicate, is starting. */
    private EdgeHealth said(@Nullable ObservedAgentLease lease) {
        if (lease == null) {
            return STARTING;
        }
        AgentHeartbeat.Identity identity = lease.heartbeat().identity();
        EdgeHealth health = lease.heartbeat().health();
        boolean lacksIndex = health.is(EdgeHealth.State.READY)
                && !identity.hub().equals(hubCache.id())
                && !writeFreeze.isObserving();
        boolean lacksWord = !identity.servedBy().isEmpty() && hubFacts.hasEdge(identity.servedBy()) != MatchResult.YES;
        return lacksIndex || (lacksWord && !health.is(EdgeHealth.State.READY)) ? STARTING : health;
    }

    private List<CopyKey> read(Desk desk, @Nullable ObservedAgentLease lease) {
        String edge = desk.outbox.edge;
        ObservedMailbox mailbox = mailboxes.of(edge);
        AgentHeartbeat note = lease == null ? null : lease.heartbeat();
        boolean isFirst = !desk.outbox.isLoaded;
        if (isFirst) {
            mailbox.index().filter(index -> index.hub().equals(hubCache.id())).ifPresent(index -> {
                desk.outbox.load(mailbox, index, note);
                desk.dispatch.trust(index);
            });
            mailbox.works().values().stream()
                    .flatMap(work -> work.manifests().stream())
                    .filter(manifest -> manifest.hub().equals(hubCache.id()))
                    .forEach(manifest -> copies.trackPosted(
                            new CopyKey(edge, manifest.key()),
                            manifest.source(),
                            manifest.put().origin().policies()));
            desk.outbox.isLoaded = true;
        }
        List<CopyKey> stirred = desk.collector.importReports(mailbox, note);
        return isFirst ? copiesOn(edge) : stirred;
    }

    private List<CopyKey> copiesOn(String edge) {
        return copies.on(edge, (key, copy) -> true).toList();
    }

    public Duration nextLook(String edge) {
        return at(
                edge,
                desk -> desk.outbox.isLoaded
                        ? desk.presence.nextCheck(edgeStates.get(edge).health())
                        : AGAIN);
    }

    /** The next writes to an edge's mailbox. There are none while the hub is behind it, or only observes. */
    public Round dispatch(String name) {
        EdgeClusterSpec edge = hubCache.edge(name)
                .filter(spec -> spec.transport() == TransportType.PULL)
                .orElse(null);
        if (edge == null
                || cacheSync.syncedSince().isEmpty()
                || writeFreeze.reason(name).isPresent()) {
            return Round.NONE;
        }
        List<MailboxWrite> building = MailboxResources.missing(name, hubCache);
        AgentHeartbeat note =
                mailboxes.lease(name).map(ObservedAgentLease::heartbeat).orElse(null);
        boolean isAhead = note != null
                && note.identity().hub().equals(hubCache.id())
                && restoreGuard.saved().isForeign(note.count());
        return at(name, desk -> {
            if (!desk.outbox.isLoaded || isAhead) {
                return Round.NONE;
            }
            return building.isEmpty() ? desk.dispatch.plan(edge, mailboxes.of(name), note) : Round.of(building);
        });
    }

    /** The same write; but an index gets the count that the hub's ledger has now. */
    public MailboxWrite withPresentCount(String edge, MailboxWrite write) {
        AgentHeartbeat note =
                mailboxes.lease(edge).map(ObservedAgentLease::heartbeat).orElse(null);
        return write instanceof MailboxWrite.PutIndex put
                ? new MailboxWrite.PutIndex(put.index().with(indexBuilder.count(note)), put.exists())
                : write;
    }

    /** Takes the hub's answer to a write. Returns the copies whose problem that changes. */
    public List<CopyKey> record(String edge, MailboxWrite write, ApiResponse response) {
        List<ObjectKey> keys = at(edge, desk -> desk.dispatch.recordResponse(write, response));
        boolean isPassing = response.isOk()
                || response.isOutage()
                || response.isConflict()
                || (response.isNotFound() && !(write instanceof MailboxWrite.CreateResource))
                || MailboxWritePlanner.isManifestRefusal(write, response);
        return isPassing
                ? keys.stream().map(key -> new CopyKey(edge, key)).toList()
                : obstruct(
                        edge,
                        new Problem(
                                response.code() == 403 ? ProblemReason.FORBIDDEN : ProblemReason.REJECTED,
                                "the hub does not take a write to the mailbox: "
                                        + MailboxWritePlanner.maskedMessage(write, response)));
    }

    /** Shows on each copy that waits for it why the mailbox cannot be written, and returns those to look at again. */
    public List<CopyKey> obstruct(String edge, @Nullable Problem cause) {
        return at(edge, desk -> {
            boolean isNews = (cause == null) != (desk.outbox.writeProblem == null);
            desk.outbox.writeProblem = cause;
            return isNews ? copiesOn(edge) : List.of();
        });
    }
}
