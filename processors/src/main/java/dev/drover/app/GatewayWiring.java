package dev.drover.app;

import dev.drover.camel.queue.DeclaredQueue;
import dev.drover.camel.queue.WorkComponent;
import dev.drover.edge.HubFacts;
import dev.drover.gate.GateBean;
import dev.drover.gateway.api.GatewaySnapshots;
import dev.drover.placement.PlacementBean;
import dev.drover.preview.GatewaySnapshotReader;
import dev.drover.pull.gateway.GatewayBean;
import dev.drover.pull.gateway.GatewayHealthBean;
import dev.drover.pull.gateway.GatewayTransport;
import dev.drover.pull.gateway.GatewayWithdrawalBean;
import dev.drover.pull.gateway.SharedCopyReconciler;
import dev.drover.pull.hub.PullDeliveryRecorder;
import dev.drover.render.RenderBean;
import dev.drover.restart.RestartBean;
import dev.drover.rollout.RevisionBean;
import dev.drover.safety.WithdrawalBean;
import java.time.Duration;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.Registry;

/** Constructs the leader's side of gateway edges, and registers the beans that gateway.yaml names. */
public record GatewayWiring(
        HubWiring wiring, GatewayTransport transport, PullDeliveryRecorder recorder, GatewayHealthBean health) {

    public static GatewayWiring of(HubWiring wiring, HubFacts hubFacts, Duration unreachableAfter) {
        GatewayTransport transport = new GatewayTransport(
                wiring.reportCaches(),
                wiring.ticker,
                wiring.writeFreeze,
                wiring.newIndexBuilder(hubFacts, unreachableAfter),
                wiring.gatewayBacklog);
        GatewayHealthBean health = new GatewayHealthBean(
                transport,
                wiring.hubCache,
                wiring.edgeStates,
                wiring.writeFreeze,
                hubFacts,
                wiring.ticker,
                unreachableAfter);
        return new GatewayWiring(wiring, transport, wiring.newPullRecorder(transport), health);
    }

    /** A reader of all gateway edges, for a preview. */
    GatewaySnapshotReader snapshotReader(GatewaySnapshots snapshots) {
        return new GatewaySnapshotReader(wiring.hubCache, wiring.edgeStates, snapshots, transport, recorder);
    }

    /** Call it after {@link HubWiring#install}, whose beans the shared copies go through. */
    public void install(CamelContext context) {
        Registry beans = context.getRegistry();
        SharedCopyReconciler sharedCopies = new SharedCopyReconciler(
                wiring.copies,
                beans.lookupByNameAndType("queues", WorkComponent.class).queue(DeclaredQueue.COPIES),
                beans.lookupByNameAndType("placement", PlacementBean.class),
                beans.lookupByNameAndType("render", RenderBean.class),
                beans.lookupByNameAndType("restarts", RestartBean.class),
                beans.lookupByNameAndType("revisions", RevisionBean.class),
                beans.lookupByNameAndType("gates", GateBean.class).chain(),
                beans.lookupByNameAndType("withdrawals", WithdrawalBean.class),
                wiring.gatewayBacklog);
        beans.bind(
                "gateway",
                new GatewayBean(
                        transport,
                        recorder,
                        sharedCopies,
                        wiring.gatewayBacklog,
                        wiring.hubCache,
                        wiring.copies,
                        wiring.edgeStates));
        beans.bind("gatewayWithdrawals", new GatewayWithdrawalBean(sharedCopies, wiring.ticker));
        beans.bind("gatewayHealth", health);
    }
}
