package dev.drover.camel.step;

import java.util.Collection;
import java.util.List;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.model.language.ExpressionDefinition;
import org.apache.camel.reifier.ProcessorReifier;
import org.apache.camel.support.ExpressionAdapter;
import org.apache.camel.support.processor.DelegateAsyncProcessor;

/**
 * A split that passes an exchange straight on if there is nothing to split, as for most objects in most splits.
 * Camel's splitter copies the exchange and schedules a task before it finds that out.
 */
final class SkippableSplit extends DelegateAsyncProcessor {
    /** The exchange property that carries the parts to Camel's splitter. */
    private static final String PARTS = "DroverSplitParts";

    private final Expression parts;

    private SkippableSplit(Expression parts, Processor splitter) {
        super(splitter);
        this.parts = parts;
    }

    static SkippableSplit of(Route route, SplitDefinition split, Expression parts) throws Exception {
        Expression handedOver = new ExpressionAdapter() {
            @Override
            public Object evaluate(Exchange exchange) {
                return exchange.removeProperty(PARTS);
            }
        };
        ExpressionDefinition written = split.getExpression();
        split.setExpression(new ExpressionDefinition(handedOver));
        try {
            return new SkippableSplit(
                    parts, ProcessorReifier.reifier(route, split).createProcessor());
        } finally {
            split.setExpression(written);
        }
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        Object found = List.of();
        try {
            found = parts.evaluate(exchange, Object.class);
        } catch (RuntimeException e) {
            exchange.setException(e);
        }
        if (found instanceof Collection<?> all && all.isEmpty()) {
            callback.done(true);
            return true;
        }
        exchange.setProperty(PARTS, found);
        return super.process(exchange, callback);
    }
}
