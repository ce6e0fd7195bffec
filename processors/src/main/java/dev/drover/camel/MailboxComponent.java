package dev.drover.camel;

import dev.drover.core.DroverException;
import dev.drover.core.Ticker;
import dev.drover.pull.cache.MailboxClient;
import dev.drover.state.ChangeBus;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.support.DefaultComponent;

/** The Camel component {@code mailbox:}, through which the hub side and an agent watch and write mailboxes. */
@Component("mailbox")
public final class MailboxComponent extends DefaultComponent {
    final Ticker ticker;
    final ChangeBus changes;
    final MailboxClient client;

    public MailboxComponent(Ticker ticker, ChangeBus changes, MailboxClient client) {
        this.ticker = ticker;
        this.changes = changes;
        this.client = client;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String operation, Map<String, Object> parameters) {
        if (!operation.equals("changes") && !operation.equals("write")) {
            throw new DroverException("there is no endpoint " + uri + "; mailboxes are Drover's own");
        }
        return new MailboxEndpoint(uri, this, operation);
    }
}
