package dev.drover.pull.cache;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.pull.format.AgentHeartbeat;
import java.time.Instant;
import java.util.Comparator;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An agent's Lease, with the times at which this process saw it change. No time that the edge wrote is used.
 *
 * @param payloadHash stays the same through renewals that change nothing else
 * @param formerHolder the agent that held the Lease before the current holder
 * @param renewedAt empty until a watch event has shown a renewal, since a listed Lease may be of any age
 * @param holderConflictAt when a former holder last came back, as happens when two agents share the credentials
 * @param writtenAt by the hub's clock
 */
public record ObservedAgentLease(
        AgentHeartbeat heartbeat,
        String payloadHash,
        String holder,
        String formerHolder,
        OptionalLong renewedAt,
        OptionalLong holderConflictAt,
        Instant writtenAt) {
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ");

    /** {@code now} is the time of the watch event, and empty for an item of a list. */
    public static ObservedAgentLease read(JsonNode lease, @Nullable ObservedAgentLease earlier, OptionalLong now) {
        String payloadHash = AgentHeartbeat.payloadHash(lease);
        String holder = new CanonicalJson(lease.at("/spec/holderIdentity").asText()).hash();
        if (earlier == null) {
            return new ObservedAgentLease(
                    AgentHeartbeat.read(lease), payloadHash, holder, "", now, OptionalLong.empty(), writtenAt(lease));
        }
        String displaced = holder.equals(earlier.holder) ? earlier.formerHolder : earlier.holder;
        String formerHolder = now.isPresent() ? displaced : ""; // A listing may be of a restored hub.
        return new ObservedAgentLease(
                payloadHash.equals(earlier.payloadHash) ? earlier.heartbeat : AgentHeartbeat.read(lease),
                payloadHash,
                holder,
                formerHolder,
                now.isPresent() ? now : earlier.renewedAt,
                holder.equals(earlier.formerHolder) ? now : earlier.holderConflictAt,
                writtenAt(lease));
    }

    private static Instant writtenAt(JsonNode lease) {
        return lease.at("/metadata/managedFields")
                .valueStream()
                .map(entry -> entry.path("time").asText())
                .filter(TIME.asMatchPredicate())
                .max(Comparator.naturalOrder())
                .map(Instant::parse)
                .orElse(Instant.EPOCH);
    }
}
