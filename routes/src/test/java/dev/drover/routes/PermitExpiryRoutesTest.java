package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.CopyKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.gate.Gate;
import dev.drover.routes.support.RouteTestBase;
import dev.drover.state.CopyState;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Lets a deletion's permit expire in the middle of the copy's exchange, as a long queue of deletions can. */
class PermitExpiryRoutesTest extends RouteTestBase {
    private static final long PAST_EXPIRY = Duration.ofSeconds(21).toNanos();

    @Override
    protected List<Gate> extraGates() {
        return List.of(this::expireFirstPermit);
    }

    private DesiredState expireFirstPermit(CopyKey key, DesiredState desired) {
        if (wiring.copies.matches(
                key,
                copy -> copy.desire() instanceof CopyState.Desire.Unwanted unwanted
                        && unwanted.permit().isPresent())) {
            skipped.set(PAST_EXPIRY);
        }
        return desired;
    }

    @Test
    void aCopyWhosePermitExpiresAtTheGatesAsksAgainAndIsDeleted() {
        deliverSettings();

        hub.delete(SETTINGS);

        eventually(() -> assertThat(edges.writes)
                .filteredOn(write -> write.startsWith("Delete"))
                .hasSize(2));
        assertThat(skipped).hasValue(PAST_EXPIRY);
    }
}
