package dev.drover.camel;

import dev.drover.camel.contract.Headers;
import dev.drover.camel.queue.ChangeBusConsumer;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.monitor.rules.ProblemNotifier;
import dev.drover.monitor.rules.ProblemSnapshot;
import dev.drover.state.ChangeEvent;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/**
 * The consumer of {@code watch:problems}: emits a message when a problem appears in the status of a policy or an
 * EdgeCluster, and another when the problem has ended. Its queue runs one key at a time, so no scan comes between a
 * message and the record that the route has taken it.
 */
final class ProblemConsumer extends ChangeBusConsumer {
    /** The queue key that runs {@link #scanStatuses}. The other keys are problems. */
    private static final String SCAN = "scan";

    private static final Duration DEBOUNCE = Duration.ofMillis(500);

    private final WatchEndpoint endpoint;
    private final HubQueries hub;
    private final List<Kind> kinds;
    private final ProblemNotifier notifier;

    /** The policies and EdgeClusters whose status has changed since the last scan. */
    private final Set<ObjectKey> changed = ConcurrentHashMap.newKeySet();

    /** The statuses that show a problem. Only a scan uses it. */
    private final Map<ObjectKey, ProblemSnapshot.Shown> shown = new TreeMap<>();

    private volatile ProblemNotifier.@Nullable Notification inFlight;

    ProblemConsumer(WatchEndpoint endpoint, Processor processor, Ticker ticker, HubQueries hub, Duration after) {
        super(endpoint, processor, ticker, hub.changes());
        this.endpoint = endpoint;
        this.hub = hub;
        this.kinds = hub.dialects().reportingKinds();
        this.notifier = new ProblemNotifier(ticker, after);
    }

    @Override
    protected void onEvent(ChangeEvent event) {
        if (kinds.contains(event.kind())) {
            if (event.key() instanceof ObjectKey key) {
                changed.add(key);
            } else {
                changed.addAll(hub.keys(event.kind()));
            }
            queue.addAfter(SCAN, DEBOUNCE);
        }
    }

    @Override
    protected void queueExisting() {
        kinds.forEach(kind -> changed.addAll(hub.keys(kind)));
        queue.add(SCAN, false);
        endpoint.startWatches();
    }

    @Override
    protected boolean fill(Message message, Object key) {
        if (!(key instanceof ProblemSnapshot.ProblemId problem)) {
            scanStatuses();
            return false;
        }
        ProblemNotifier.Notification notification = notifier.pendingFor(problem).orElse(null);
        if (notification == null) {
            return false;
        }
        Duration wait = notifier.timeUntilDue(notification);
        if (!wait.isZero()) {
            queue.addAfter(problem, wait);
            return false;
        }
        inFlight = notification;
        message.setBody(body(notification));
        message.setHeader(Headers.EVENT, notification.isRecovery() ? "RECOVERY" : "PROBLEM");
        message.setHeader(Headers.EDGE, problem.edge());
        message.setHeader(Headers.REASON, problem.reason());
        return true;
    }

    private Map<String, Object> body(ProblemNotifier.Notification notification) {
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("type", notification.isRecovery() ? "Recovery" : "Problem");
        body.put("cluster", notification.id().edge());
        body.put("object", notification.id().object());
        body.put("reason", notification.id().reason());
        body.put("message", notification.entry().message());
        Stream<ObjectKey> policies = notification.entry().shownBy().stream().filter(key -> !key.is(Kind.EDGE));
        body.put("policies", policies.map(hub.dialects()::nameOf).collect(Collectors.toCollection(ArrayList::new)));
        return body;
    }

    /** A partial list would pass for a recovery. The end of the list is an event, and brings the next scan. */
    private void scanStatuses() {
        if (!hub.hasListedControlKinds()) {
            return;
        }
        boolean hasChanged = false;
        for (ObjectKey key : List.copyOf(changed)) {
            changed.remove(key);
            ProblemSnapshot.Shown next =
                    hub.get(key).flatMap(ProblemSnapshot.Shown::by).orElse(null);
            hasChanged |= !Objects.equals(next, next == null ? shown.remove(key) : shown.put(key, next));
        }
        if (hasChanged) {
            notifier.review(new ProblemSnapshot(shown.values())).forEach(problem -> queue.add(problem, false));
        }
    }

    @Override
    protected void onSent() {
        notifier.markSent(Objects.requireNonNull(inFlight));
    }
}
