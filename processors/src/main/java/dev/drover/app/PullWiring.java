package dev.drover.app;

import dev.drover.camel.MailboxComponent;
import dev.drover.core.Ticker;
import dev.drover.edge.CachedHubFacts;
import dev.drover.edge.HubFacts;
import dev.drover.hub.HubConnection;
import dev.drover.preview.MailboxSnapshotReader;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.cache.MailboxCacheSync;
import dev.drover.pull.cache.MailboxClient;
import dev.drover.pull.cache.MailboxWatches;
import dev.drover.pull.hub.AgentReportBean;
import dev.drover.pull.hub.MailboxBean;
import dev.drover.pull.hub.MailboxIndexBuilder;
import dev.drover.pull.hub.PullDeliveryRecorder;
import dev.drover.pull.hub.PullTransport;
import dev.drover.state.HubQueries;
import java.time.Duration;
import org.apache.camel.CamelContext;

/** Constructs the hub's side of pull mode, and registers the beans and the component that mailbox.yaml names. */
public record PullWiring(Ticker ticker, MailboxBean mailboxes, AgentReportBean reports) {
    public static PullWiring of(
            HubWiring wiring,
            HubFacts hubFacts,
            MailboxCache cache,
            MailboxCacheSync cacheSync,
            Duration unreachableAfter) {
        HubQueries hub = wiring.hubCache;
        MailboxIndexBuilder indexBuilder = wiring.newIndexBuilder(hubFacts, unreachableAfter);
        PullTransport transport = new PullTransport(wiring.reportCaches(), wiring.ticker, indexBuilder);
        PullDeliveryRecorder recorder = wiring.newPullRecorder(transport);
        return new PullWiring(
                wiring.ticker,
                new MailboxBean(transport, recorder, indexBuilder, hub, wiring.writeFreeze, cache, cacheSync),
                new AgentReportBean(transport, hub, wiring.edgeStates, wiring.writeFreeze, hubFacts, cache, cacheSync));
    }

    /** A reader of all mailboxes, for a preview. */
    static MailboxSnapshotReader snapshotReader(HubWiring wiring, HubConnection hub, Duration unreachableAfter) {
        MailboxCache cache = new MailboxCache(wiring.ticker, edge -> false);
        MailboxWatches watches = MailboxWatches.ofAll(hub.server(), wiring.hubCache, wiring.ticker, cache);
        PullWiring pull = of(wiring, new CachedHubFacts(hub, wiring.placements), cache, watches, unreachableAfter);
        return new MailboxSnapshotReader(wiring.hubCache, cache, watches, pull.mailboxes.recorder(), pull.reports);
    }

    public void install(CamelContext context, MailboxClient client) {
        context.addComponent(
                "mailbox", new MailboxComponent(ticker, mailboxes.mailboxes().changes(), client));
        context.getRegistry().bind("mailboxes", mailboxes);
        context.getRegistry().bind("agentReports", reports);
    }
}
