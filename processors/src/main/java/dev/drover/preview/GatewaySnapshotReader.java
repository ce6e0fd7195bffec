package dev.drover.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeHealth;
import dev.drover.core.MessageText;
import dev.drover.core.ProblemReason;
import dev.drover.core.TransportType;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.PodReader;
import dev.drover.delivery.rules.Action;
import dev.drover.gateway.api.GatewaySnapshots;
import dev.drover.pull.gateway.GatewayTransport;
import dev.drover.pull.hub.PullDeliveryRecorder;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Asks the running Drover once for the state of the gateway edges, since the hub stores nothing of their copies. */
public record GatewaySnapshotReader(
        HubQueries hubCache,
        EdgeStateIndex edgeStates,
        GatewaySnapshots snapshots,
        GatewayTransport transport,
        PullDeliveryRecorder recorder)
        implements AgentSnapshotReader {

    @Override
    public Action plan(CopyKey copy, DesiredState desired, DesiredState recorded) {
        return recorder.plan(copy, desired, recorded);
    }

    @Override
    public PodReader pods() {
        return transport.pods();
    }

    @Override
    public Optional<ObjectNode> lastSent(CopyKey copy) {
        return recorder.lastSent(copy);
    }

    /** An edge that cannot be read counts as unreachable, with the cause. A fleet with none costs no request. */
    @Override
    public void read() {
        List<String> edges = hubCache.edgeNames(TransportType.GATEWAY);
        if (edges.isEmpty()) {
            return;
        }
        Set<String> unread = new HashSet<>(edges);
        String cause = "the running Drover does not serve it through the gateway yet";
        try {
            snapshots.read(edges, (edge, bytes) -> {
                if (unread.contains(edge)) {
                    transport.load(edge, bytes);
                    unread.remove(edge);
                }
            });
        } catch (DroverException failure) {
            cause = MessageText.oneLine(String.valueOf(failure.getMessage()));
        }
        EdgeHealth unknown = new EdgeHealth(EdgeHealth.State.DOWN, ProblemReason.UNREACHABLE.text(), cause);
        unread.forEach(edge -> edgeStates.recordAgentHealth(edge, unknown));
    }
}
