package dev.drover.camel;

import dev.drover.model.CopyKey;
import dev.drover.model.Verdict;
import dev.drover.store.Copy;
import org.apache.camel.Exchange;

/** A copy that has yet to be rendered. It travels as a property of the exchange. */
record RenderJob(CopyKey copy, Verdict.Wanted verdict, Copy.Variant variant) {
    private static final String PROPERTY = "DroverRenderJob";

    static RenderJob of(Exchange exchange) {
        return exchange.getProperty(PROPERTY, RenderJob.class);
    }

    /** Makes an exchange ready for {@code direct:render-copy}, which starts from the hub object's content. */
    void assignTo(Exchange exchange) {
        exchange.setProperty(PROPERTY, this);
        exchange.getMessage().setBody(verdict.source().content());
    }
}
