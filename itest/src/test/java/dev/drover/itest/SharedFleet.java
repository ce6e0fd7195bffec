package dev.drover.itest;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/**
 * Gives all test classes of a JVM one {@link Fleet}, which JUnit closes at the end, and prints the logs on a
 * failure. The fleet idles while a class runs one of its own, which costs less than starting it again.
 */
public final class SharedFleet
        implements ParameterResolver, TestExecutionExceptionHandler, LifecycleMethodExecutionExceptionHandler {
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
        fleet.agents().forEach((edge, agent) -> System.err.printf("The agent of %s:%n%s%n", edge, agent.log()));
        System.err.println(fleet.hub.kubectl("get", "drover", "--output=wide").out());
        System.err.println(fleet.hub
                .kubectl("get", "drover", "--output=jsonpath={..problems}")
                .out());
        throw failure;
    }

    @Override
    public void handleBeforeEachMethodExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        handleTestExecutionException(context, failure);
    }

    static Fleet fleet(ExtensionContext context) {
        return store(context).getOrComputeIfAbsent(Fleet.class, key -> new Fleet(), Fleet.class);
    }

    /** With several forks each class is a run of its own, whose root store is closed after it. The session lasts. */
    private static ExtensionContext.Store store(ExtensionContext context) {
        return context.getStore(
                ExtensionContext.StoreScope.LAUNCHER_SESSION, ExtensionContext.Namespace.create(SharedFleet.class));
    }
}
