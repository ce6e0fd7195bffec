package dev.drover.monitor.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.monitor.rules.FleetSnapshot.Flag;
import dev.drover.report.rules.Conditions;
import dev.drover.report.rules.ListingFailure;
import dev.drover.status.rules.EdgeClusterStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Lists the flags that the fleet page shows beside an edge, such as Unreachable, Cordoned or Draining. */
public final class EdgeFlags {
    static final String SILENT = "Silent";
    static final String CONNECTING = "Connecting";

    private EdgeFlags() {}

    /** Only the EdgeCluster's stored {@code status} remembers that an edge was drained before it went away. */
    public static List<Flag> of(EdgeClusterStatus facts, JsonNode status) {
        EdgeClusterSpec edge = facts.edge();
        List<Flag> flags = new ArrayList<>();
        contact(facts.health()).ifPresent(flags::add);
        facts.listingFailure().ifPresent(failure -> flags.add(new Flag(ListingFailure.REASON, failure.message())));
        if (facts.safeguards().isHubBehind()) {
            flags.add(new Flag("HubBehind", "it has changes that the hub no longer knows of, and is left as it is"));
        }
        facts.safeguards().brake().ifPresent(cause -> flags.add(new Flag("WithdrawalHeld", cause)));
        if (edge.isDraining() && Conditions.isTrue(status, "Drained")) {
            flags.add(new Flag("Drained", "it holds no copy"));
        } else if (edge.isDraining()) {
            flags.add(new Flag("Draining", "no policy keeps it; copies left: " + copiesLeft(facts)));
        }
        if (edge.isCordoned()) {
            flags.add(new Flag("Cordoned", "no policy newly chooses it; what it has is kept current"));
        }
        if (edge.isSuspended()) {
            flags.add(new Flag("Suspended", "nothing is changed on it, not even drift"));
        }
        return List.copyOf(flags);
    }

    private static String copiesLeft(EdgeClusterStatus facts) {
        return facts.health().is(EdgeHealth.State.READY) ? String.valueOf(facts.copies()) : "unknown, until it answers";
    }

    /** The flag for an edge that does not answer. Empty for an edge that answers. */
    public static Optional<Flag> contact(EdgeHealth health) {
        return switch (health.state()) {
            case READY -> Optional.empty();
            case UNHEARD -> Optional.of(new Flag(CONNECTING, health.message()));
            case SILENT ->
                Optional.of(new Flag(SILENT, "status on the hub still counts its last reports; " + health.message()));
            case DOWN -> Optional.of(new Flag("Unreachable", health.message() + " (" + health.reason() + ")"));
        };
    }
}
