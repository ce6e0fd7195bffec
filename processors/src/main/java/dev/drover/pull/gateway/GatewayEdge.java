package dev.drover.pull.gateway;

import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Ticker;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.gateway.protocol.GatewayMessage;
import dev.drover.pull.gateway.protocol.MessageCompressor;
import dev.drover.pull.hub.AgentReportImporter;
import dev.drover.pull.hub.DesiredMailbox;
import dev.drover.pull.hub.MailboxIndexBuilder;
import dev.drover.state.EdgeState;
import dev.drover.state.WriteFreeze;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The state of one gateway edge, which outlasts its agent's connections, and the steps of the protocol on each. The
 * instance is the edge's lock, which callers hold. Only the methods that open, find and end a connection need no lock.
 */
final class GatewayEdge {

    /** An agent that lacks more than this is told that it is synced first, so a slow link does not keep it starting. */
    private static final int MAX_BYTES_BEFORE_SYNCED = 64 * 1024;

    private static final Duration SOON = Duration.ofMillis(250);

    /** What all gateway edges share. */
    record Context(
            AgentReportImporter.Caches caches,
            Ticker ticker,
            WriteFreeze writeFreeze,
            MailboxIndexBuilder indexBuilder,
            GatewayBacklog backlog,
            MessageCompressor compressor,
            ManifestBatcher batcher) {}

    /** Orders for one connection, or else when to plan again without an event. */
    record Plan(
            OrderPlanner.@Nullable Batch batch, @Nullable Duration requeueAfter) {
        static final Plan NONE = new Plan(null, null);
    }

    private enum Stage {
        OPEN,
        WELCOMED,
        RESUMED,
        SYNCED
    }

    final DesiredMailbox desired;
    final SentOrders sent;
    final AgentMessageImporter importer;
    final AgentPresence presence;
    private final Context context;
    private final OrderPlanner planner;
    private final AtomicReference<@Nullable AgentSession> newest = new AtomicReference<>();

    /** The connection whose messages were last read. */
    private @Nullable AgentSession session;

    private Stage stage = Stage.OPEN;
    private Set<String> staged = Set.of();

    GatewayEdge(String name, Context context) {
        this.context = context;
        this.desired = new DesiredMailbox(name);
        this.sent = new SentOrders(desired);
        this.importer = new AgentMessageImporter(context.caches(), desired, sent, context.backlog());
        this.planner =
                new OrderPlanner(context.caches().copies(), context.ticker(), context.indexBuilder(), desired, sent);
        this.presence =
                new AgentPresence(context.ticker(), context.indexBuilder().unreachableAfter());
    }

    /** Makes a connection the edge's only one, or ends the last if there is no next. Any thread may call it. */
    void attach(@Nullable AgentSession next) {
        Optional.ofNullable(newest.getAndSet(next)).ifPresent(AgentSession::close);
    }

    Optional<AgentSession> connection() {
        return Optional.ofNullable(newest.get()).filter(open -> !open.channel().isClosed());
    }

    /** Ends a connection that has carried nothing for this long. */
    void closeIfSilentFor(Duration span) {
        AgentSession open = newest.get();
        if (open != null
                && !open.channel().isClosed()
                && context.ticker().hasPassed(span, open.channel().heardAt())) {
            open.close();
        }
    }

    /** Imports the messages that have arrived. Returns whether the edge's health or status may have changed. */
    @SuppressWarnings("ReferenceEquality")
    boolean receive() {
        AgentSession from = newest.get();
        if (from != session) {
            session = from;
            stage = Stage.OPEN;
        }
        List<GatewayMessage> messages = from == null ? List.of() : from.takeMessages();
        if (from == null || messages.isEmpty()) {
            return false;
        }
        List<Object> before = statusInputs();
        try {
            messages.forEach(message -> receive(from, message));
        } catch (DroverException violation) {
            from.onViolation(String.valueOf(violation.getMessage()));
            from.close();
        }
        importer.finish();
        return !before.equals(statusInputs()) || messages.stream().anyMatch(GatewayEdge::changesHealth);
    }

    private static boolean changesHealth(GatewayMessage message) {
        return message instanceof GatewayMessage.Heartbeat || message instanceof GatewayMessage.Resume;
    }

    private List<Object> statusInputs() {
        EdgeState state = context.caches().edgeStates().get(desired.edge);
        boolean isDraining = context.caches()
                .hub()
                .edge(desired.edge)
                .filter(EdgeClusterSpec::isDraining)
                .isPresent();
        return List.of(
                state.agent().isListed(),
                isDraining && state.agent().isCaughtUp(),
                state.hasLeft(),
                context.caches().restoreGuard().isBehind(desired.edge));
    }

    private void receive(AgentSession from, GatewayMessage message) {
        if (message instanceof GatewayMessage.Hello hello) {
            advance(Stage.OPEN, Stage.WELCOMED);
            from.send(importer.welcome(presence.recordHolder(hello.holder())));
        } else if (message instanceof GatewayMessage.Heartbeat heartbeat) {
            require(stage != Stage.OPEN);
            importer.importHeartbeat(heartbeat.heartbeat());
            presence.follow(from.channel());
        } else if (message instanceof GatewayMessage.Progress progress) {
            importer.importProgress(progress);
        } else if (message instanceof GatewayMessage.Held held) {
            require(stage == Stage.WELCOMED);
            importer.importHeld(held);
        } else if (message instanceof GatewayMessage.Resume resume) {
            require(importer.heartbeat() != null);
            advance(Stage.WELCOMED, Stage.RESUMED);
            importer.importResume(resume);
            staged = Set.copyOf(resume.staged());
        } else if (message instanceof GatewayMessage.Reports reports) {
            require(isResumed());
            importer.importReports(reports);
        }
    }

    private boolean isResumed() {
        return stage == Stage.RESUMED || stage == Stage.SYNCED;
    }

    private void advance(Stage from, Stage to) {
        require(stage == from);
        stage = to;
    }

    private static void require(boolean isInOrder) {
        if (!isInOrder) {
            throw new DroverException("its messages are out of order");
        }
    }

    /** No order is sent while the hub is behind the edge, or under {@code --observe}. */
    Plan plan(EdgeClusterSpec edge) {
        AgentHeartbeat heartbeat = importer.heartbeat();
        AgentSession to = session;
        if (to == null || heartbeat == null || !isResumed() || to.channel().isClosed()) {
            return Plan.NONE;
        }
        boolean isFrozen = context.writeFreeze().reason(desired.edge).isPresent()
                || context.indexBuilder().isAgentAhead(heartbeat);
        Optional<OrderPlanner.Batch> batch = Optional.empty();
        if (!isFrozen && planner.isDue(edge, heartbeat)) {
            if (stage == Stage.SYNCED && to.mustWait()) {
                return Plan.NONE;
            }
            if (stage == Stage.SYNCED && planner.shouldAwaitMoreEntries()) {
                return new Plan(null, SOON);
            }
            batch = nextBatch(edge, heartbeat);
        }
        if (batch.isEmpty() && stage == Stage.RESUMED) {
            stage = Stage.SYNCED;
            to.send(new GatewayMessage.Synced());
            return new Plan(null, desired.isDirty && !isFrozen ? Duration.ZERO : null);
        }
        return new Plan(batch.orElse(null), null);
    }

    /** An agent starts afresh once an index has told it the hub's id, so until then it gets no manifest. */
    private Optional<OrderPlanner.Batch> nextBatch(EdgeClusterSpec edge, AgentHeartbeat heartbeat) {
        boolean isOurs = heartbeat.isFor(context.caches().hub().id());
        Optional<OrderPlanner.Batch> whole = planner.plan(edge, heartbeat, staged, isOurs);
        boolean isTooLarge = stage == Stage.RESUMED
                && whole.filter(batch -> batch.manifestBytes() > MAX_BYTES_BEFORE_SYNCED)
                        .isPresent();
        return isTooLarge ? planner.plan(edge, heartbeat, staged, false) : whole;
    }

    /** Sends the batch that {@link #plan} has just returned. Returns whether the edge has more to do. */
    boolean send(OrderPlanner.Batch batch) {
        AgentHeartbeat heartbeat = importer.heartbeat();
        AgentSession to = session;
        if (to == null || heartbeat == null || to.channel().isClosed()) {
            return false;
        }
        List<byte[]> messages = context.batcher().messagesOf(batch.manifests());
        messages.add(
                context.compressor().compress(planner.commit(batch, heartbeat).toText()));
        if (stage == Stage.RESUMED) {
            stage = Stage.SYNCED;
            messages.add(context.compressor().compress(new GatewayMessage.Synced().toText()));
        }
        staged = batch.isWhole() ? Set.of() : staged;
        importer.importLosses(batch.dropped());
        importer.finish();
        to.channel().send(messages);
        return desired.isDirty || !batch.dropped().isEmpty();
    }
}
