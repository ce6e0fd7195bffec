package dev.drover.camel.step;

import java.util.Optional;
import org.apache.camel.CamelContext;
import org.apache.camel.NamedNode;
import org.apache.camel.Predicate;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.model.BeanDefinition;
import org.apache.camel.model.ChoiceDefinition;
import org.apache.camel.model.FilterDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.model.language.ExpressionDefinition;
import org.apache.camel.model.language.MethodCallExpression;
import org.apache.camel.model.language.SimpleExpression;
import org.apache.camel.processor.DefaultProcessorFactory;
import org.apache.camel.spi.ProcessorFactory;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.ExpressionAdapter;
import org.jspecify.annotations.Nullable;

/**
 * Binds the bean calls and the header tests of Drover's own route files once, as the routes are created. The steps
 * mean what they mean in any Camel route. A step of another form, and every step of a user's route, is left to Camel.
 */
public final class StepFactory extends DefaultProcessorFactory {
    private static final String OWN_FILES = "classpath:drover/routes/";

    private StepFactory() {}

    /** Call this before the routes are created. */
    public static void install(CamelContext context) {
        context.getCamelContextExtension().addContextPlugin(ProcessorFactory.class, new StepFactory());
        context.getCamelContextExtension().setHeadersMapFactory(new HeaderMap.Factory());
    }

    @Override
    public @Nullable Processor createProcessor(Route route, NamedNode step) throws Exception {
        Resource file = route.getSourceResource();
        if (file == null || !file.getLocation().startsWith(OWN_FILES)) {
            return super.createProcessor(route, step);
        }
        CamelContext context = route.getCamelContext();
        if (step instanceof BeanDefinition call) {
            return bound(context, call.getRef(), call.getMethod())
                    .map(BoundMethod::asStep)
                    .orElse(null);
        }
        if (step instanceof FilterDefinition filter) {
            filter.setExpression(boundTest(context, filter.getExpression()));
        } else if (step instanceof ChoiceDefinition choice) {
            choice.getWhenClauses().forEach(when -> when.setExpression(boundTest(context, when.getExpression())));
        } else if (step instanceof SplitDefinition split) {
            Optional<ExpressionAdapter> parts = callIn(context, split.getExpression());
            if (parts.isPresent()) {
                return SkippableSplit.of(route, split, parts.get());
            }
        }
        return super.createProcessor(route, step);
    }

    private static ExpressionDefinition boundTest(CamelContext context, ExpressionDefinition test) {
        Optional<? extends Predicate> bound =
                test instanceof SimpleExpression ? HeaderCondition.parse(test.getExpression()) : callIn(context, test);
        return bound.map(predicate -> new ExpressionDefinition((Predicate) predicate))
                .orElse(test);
    }

    private static Optional<ExpressionAdapter> callIn(CamelContext context, ExpressionDefinition expression) {
        return expression instanceof MethodCallExpression call
                ? bound(context, call.getRef(), call.getMethod())
                        .filter(method -> !method.isAsynchronous())
                        .map(BoundMethod::asExpression)
                : Optional.empty();
    }

    private static Optional<BoundMethod> bound(CamelContext context, @Nullable String bean, @Nullable String method) {
        return BoundMethod.of(bean == null ? null : context.getRegistry().lookupByName(bean), method);
    }
}
