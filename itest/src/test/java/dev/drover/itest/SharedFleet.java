package dev.drover.itest;

import java.util.Optional;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/** Gives all test classes one {@link Fleet}, which JUnit closes at the end, and prints Drover's log on a failure. */
public final class SharedFleet
        implements ParameterResolver, TestExecutionExceptionHandler, LifecycleMethodExecutionExceptionHandler {
    /** For a class that starts a fleet of its own: ends the shared one first. */
    public static final class Ended implements BeforeAllCallback {
        @Override
        public void beforeAll(ExtensionContext context) {
            Optional.ofNullable(store(context).remove(Fleet.class, Fleet.class)).ifPresent(Fleet::close);
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Fleet.class;
    }

    @Override
    public Fleet resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return fleet(context);
    }

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        Fleet fleet = fleet(context);
        System.err.printf("Drover's log during %s:%n%s%n", context.getDisplayName(), fleet.drover.log());
        System.err.println(fleet.hub.kubectl("get", "drover", "--output=wide").out());
        throw failure;
    }

    @Override
    public void handleBeforeEachMethodExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        handleTestExecutionException(context, failure);
    }

    private static Fleet fleet(ExtensionContext context) {
        return store(context).getOrComputeIfAbsent(Fleet.class, key -> new Fleet(), Fleet.class);
    }

    private static ExtensionContext.Store store(ExtensionContext context) {
        return context.getRoot().getStore(ExtensionContext.Namespace.create(SharedFleet.class));
    }
}
