package dev.drover.monitor;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.hub.StatusWriter;
import dev.drover.monitor.rules.ConditionEvents;
import dev.drover.monitor.rules.EdgeEventLimiter;
import dev.drover.monitor.rules.KubernetesEvent;
import dev.drover.monitor.rules.RolloutEventRules;
import dev.drover.spi.EdgeListCodec;
import dev.drover.state.HubQueries;
import dev.drover.status.StatusBean;
import dev.drover.status.StatusDecision;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.Header;

/**
 * The bean {@code events}: turns a status write into Kubernetes Events on the policy or the EdgeCluster. The status
 * queue builds the Events, and any thread may record the hub's answer to an Event.
 */
public final class EventBean {
    private static final int MAX_ROLLOUTS = 10_000;

    /** One namespace may refuse Events while others take them, so refusals are logged by time and not by runs. */
    private static final Duration BETWEEN_LOG_LINES = Duration.ofHours(1);

    private final HubQueries hub;
    private final Clock clock;
    private final EdgeEventLimiter edgeLimiter;
    private final AtomicReference<Instant> quietUntil = new AtomicReference<>(Instant.MIN);

    /** For each rollout under way, by its policy's UID. The limit drops the policies that were deleted midway. */
    private final Map<String, Set<RolloutEventRules.Topic>> announced = Caffeine.newBuilder()
            .maximumSize(MAX_ROLLOUTS)
            .executor(Runnable::run)
            .<String, Set<RolloutEventRules.Topic>>build()
            .asMap();

    public EventBean(HubQueries hub, Ticker ticker, Clock clock) {
        this.edgeLimiter = new EdgeEventLimiter(ticker);
        this.hub = hub;
        this.clock = clock;
    }

    /** A write lands only on the version that it was computed from, so a change gives one Event, whoever leads. */
    public List<KubernetesEvent> ofWrite(
            @ExchangeProperty(StatusBean.WRITE) StatusDecision.Write decided,
            @Header("DroverHubOutcome") StatusWriter.Outcome outcome) {
        HubObject object = decided.write().object();
        if (outcome != StatusWriter.Outcome.WRITTEN
                || !hub.dialects().reportingKinds().contains(object.key().kind())
                || !isInLiveNamespace(hub, object.key())) {
            return List.of();
        }
        RolloutEventRules.Decision decision = RolloutEventRules.decide(
                object.status().tree(),
                decided.write().status().tree(),
                announced.getOrDefault(object.uid(), Set.of()));
        announced.compute(object.uid(), (same, old) -> decision.announced().isEmpty() ? null : decision.announced());
        boolean isLimited = object.key().is(Kind.EDGE) && hub.edgeCount() > EdgeListCodec.MOST_NAMED;
        List<ConditionEvents.Notice> notices = decision.notices().stream()
                .filter(notice -> !isLimited || edgeLimiter.admit(object, notice))
                .toList();
        return ConditionEvents.events(object, notices, clock.instant());
    }

    /** The Events that each stand for many edges of a large fleet, and are due now. */
    public List<KubernetesEvent> ofManyEdges() {
        return edgeLimiter.takeShared().stream()
                .flatMap(shared ->
                        ConditionEvents.events(shared.edge(), List.of(shared.notice()), clock.instant()).stream())
                .toList();
    }

    public String describe(KubernetesEvent event) {
        return MessageText.oneLine(Json.text(event.json().tree(), "message"));
    }

    /** Whether an object is cluster-scoped, or its Namespace is neither terminating nor gone, and so takes Events. */
    static boolean isInLiveNamespace(HubQueries hub, ObjectKey object) {
        return !hub.isInDeletedNamespace(object)
                && hub.get(ObjectKey.ofNamespace(object.namespace()))
                        .filter(HubObject::isDeleting)
                        .isEmpty();
    }

    /** Records the hub's answer to an Event. Returns whether it is a refusal that is to be logged. */
    public boolean recordOutcome(StatusWriter.Result result) {
        // A Namespace can begin to terminate while its Event is on the way, which needs nobody's attention.
        if (result.outcome() != StatusWriter.Outcome.INVALID || result.detail().contains("is being terminated")) {
            return false;
        }
        Instant now = clock.instant();
        Instant until = quietUntil.get();
        return now.isAfter(until) && quietUntil.compareAndSet(until, now.plus(BETWEEN_LOG_LINES));
    }

    public String describeRefusal(StatusWriter.Result result, @Header("DroverKubernetesEvent") KubernetesEvent event) {
        return MessageText.oneLine(
                "The hub takes no Events in " + event.namespace() + "; status is not affected: " + result.detail());
    }
}
