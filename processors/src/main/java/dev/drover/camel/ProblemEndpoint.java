package dev.drover.camel;

import dev.drover.camel.contract.Headers;
import dev.drover.camel.queue.ChangeBusConsumer;
import dev.drover.camel.queue.WorkQueue;
import dev.drover.core.Kind;
import dev.drover.monitor.rules.ProblemNotifier;
import dev.drover.monitor.rules.ProblemSnapshot;
import dev.drover.spi.DialectSet;
import dev.drover.state.ChangeEvent;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.camel.Consumer;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultEndpoint;
import org.jspecify.annotations.Nullable;

/** Emits one message when a problem starts to show on the hub, and one when it has ended. */
public final class ProblemEndpoint extends DefaultEndpoint {
    /** The key under which all statuses are read again. The other keys are problems. */
    private static final String REVIEW = "review";

    private static final Duration GATHERING = Duration.ofMillis(500);

    private Duration after = Duration.ofSeconds(10);

    ProblemEndpoint(String uri, WatchComponent component) {
        super(uri, component);
    }

    /** How long a problem, or its end, must last before it is told. */
    public void setAfter(Duration after) {
        this.after = after;
    }

    @Override
    public Producer createProducer() {
        throw WatchComponent.noProducer(this);
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        WatchComponent.View view = ((WatchComponent) getComponent()).policiesAndEdges();
        Consumer consumer =
                new Teller(processor, view, new WorkQueue(view.store().ticker(), key -> ""));
        configureConsumer(consumer);
        return consumer;
    }

    private static Map<String, Object> body(ProblemNotifier.News news, DialectSet dialects) {
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("type", news.isRecovery() ? "Recovery" : "Problem");
        body.put("cluster", news.trouble().edge());
        body.put("object", news.trouble().object());
        body.put("reason", news.trouble().reason());
        body.put("message", news.entry().message());
        body.put(
                "policies",
                news.entry().shownBy().stream()
                        .filter(key -> !key.is(Kind.EDGE))
                        .map(dialects::nameOf)
                        .collect(Collectors.toCollection(ArrayList::new)));
        return body;
    }

    /** Its queue runs one key at a time, so no review comes between a message and the note that it was taken. */
    private final class Teller extends ChangeBusConsumer {
        private final WatchComponent.View view;
        private final WorkQueue queue;
        private final HubQueries hub;
        private final List<Kind> kinds;
        private final ProblemNotifier notifier;
        private volatile ProblemNotifier.@Nullable News telling;

        Teller(Processor processor, WatchComponent.View view, WorkQueue queue) {
            super(
                    ProblemEndpoint.this,
                    processor,
                    queue,
                    view.store().hubCache().changes());
            this.view = view;
            this.queue = queue;
            this.hub = view.store().hubCache();
            this.kinds = hub.dialects().reportingKinds();
            this.notifier = new ProblemNotifier(view.store().ticker(), after);
        }

        @Override
        protected void hear(ChangeEvent event) {
            if (kinds.contains(event.kind())) {
                queue.addAfter(REVIEW, GATHERING);
            }
        }

        @Override
        protected void catchUp() {
            queue.add(REVIEW, false);
            view.open().run();
        }

        @Override
        protected boolean fill(Message message, Object key) {
            if (!(key instanceof ProblemSnapshot.Trouble trouble)) {
                review();
                return false;
            }
            ProblemNotifier.News news = notifier.about(trouble).orElse(null);
            if (news == null) {
                return false;
            }
            Duration wait = notifier.waitFor(news);
            if (!wait.isZero()) {
                queue.addAfter(trouble, wait);
                return false;
            }
            telling = news;
            message.setBody(body(news, hub.dialects()));
            message.setHeader(Headers.EVENT, news.isRecovery() ? "RECOVERY" : "PROBLEM");
            message.setHeader(Headers.EDGE, trouble.edge());
            message.setHeader(Headers.REASON, trouble.reason());
            return true;
        }

        /** A partial listing would pass for a recovery. Its end is an event, and brings the next review. */
        private void review() {
            if (hub.isSteeringComplete()) {
                ProblemSnapshot snapshot = new ProblemSnapshot(kinds.stream()
                        .flatMap(kind -> hub.keys(kind).stream())
                        .flatMap(key -> hub.get(key).stream())
                        .toList());
                notifier.review(snapshot).forEach(trouble -> queue.add(trouble, false));
            }
        }

        @Override
        protected void sent() {
            notifier.markTold(Objects.requireNonNull(telling));
        }
    }
}
