package dev.drover.gate;

import dev.drover.camel.contract.Headers;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.apache.camel.Message;

/** The Camel bean {@code gates}: passes a copy's desired state through the {@link GateChain}. */
public record GateBean(GateChain chain, Clock clock) {
    /** Keeps a gate that names a time in the past from making the queue spin. */
    private static final Duration MIN_DELAY = Duration.ofMillis(100);

    /** Replaces the body with a gate's hold, if any. Sets the delay header if that hold ends with time. */
    public void pass(Message message) {
        DesiredState result = chain.pass(Headers.copy(message.getExchange()), message.getBody(DesiredState.class));
        message.setBody(result);
        Instant retryAt = result instanceof DesiredState.Hold hold ? hold.retryAt() : null;
        if (retryAt == null) {
            message.removeHeader(Headers.DELAY);
        } else {
            Duration delay = Ticker.delayUntil(clock.instant(), retryAt);
            message.setHeader(Headers.DELAY, delay.compareTo(MIN_DELAY) < 0 ? MIN_DELAY : delay);
        }
    }
}
