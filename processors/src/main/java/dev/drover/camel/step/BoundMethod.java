package dev.drover.camel.step;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.apache.camel.AsyncCallback;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.Header;
import org.apache.camel.Message;
import org.apache.camel.NoTypeConversionAvailableException;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.support.AsyncProcessorSupport;
import org.apache.camel.support.ExpressionAdapter;
import org.jspecify.annotations.Nullable;

/**
 * A bean's method, with the source of each argument settled when the route is created. It takes the arguments and
 * sets the result as Camel's bean component does, which looks both up on each call, and copies the exchange for a test.
 */
final class BoundMethod {
    private interface Argument {
        @Nullable
        Object of(Exchange exchange);
    }

    private final Object bean;
    private final Method method;
    private final Argument[] arguments;

    private BoundMethod(Object bean, Method method) {
        this.bean = bean;
        this.method = method;
        this.arguments =
                Stream.of(method.getParameters()).map(BoundMethod::argument).toArray(Argument[]::new);
        method.setAccessible(true); // Spares each call the check of its caller.
    }

    /** Empty unless the bean has exactly one method of that name. */
    static Optional<BoundMethod> of(@Nullable Object bean, @Nullable String name) {
        if (bean == null) {
            return Optional.empty();
        }
        List<Method> named = Stream.of(bean.getClass().getMethods())
                .filter(method -> method.getName().equals(name))
                .toList();
        return named.size() == 1 ? Optional.of(new BoundMethod(bean, named.get(0))) : Optional.empty();
    }

    private static Argument argument(Parameter parameter) {
        Class<?> type = parameter.getType();
        Header header = parameter.getAnnotation(Header.class);
        ExchangeProperty property = parameter.getAnnotation(ExchangeProperty.class);
        if (header != null) {
            String name = header.value().intern();
            return exchange -> convert(exchange, type, exchange.getMessage().getHeader(name));
        }
        if (property != null) {
            String name = property.value();
            return exchange -> convert(exchange, type, exchange.getProperty(name));
        }
        if (type == Exchange.class) {
            return exchange -> exchange;
        }
        if (type == Exception.class) {
            return exchange -> exchange.getProperty(Exchange.EXCEPTION_CAUGHT);
        }
        if (type == Message.class) {
            return Exchange::getMessage;
        }
        return type == CamelContext.class
                ? Exchange::getContext
                : exchange -> convert(exchange, type, exchange.getMessage().getBody());
    }

    private static @Nullable Object convert(Exchange exchange, Class<?> type, @Nullable Object value) {
        try {
            return value == null || type.isInstance(value)
                    ? value
                    : exchange.getContext().getTypeConverter().mandatoryConvertTo(type, exchange, value);
        } catch (NoTypeConversionAvailableException e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
    }

    private @Nullable Object call(Exchange exchange) throws Exception {
        Object[] values = new Object[arguments.length];
        for (int index = 0; index < values.length; index++) {
            values[index] = arguments[index].of(exchange);
        }
        try {
            return method.invoke(bean, values);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof Exception cause ? cause : new RuntimeCamelException(e.getCause());
        }
    }

    boolean isAsynchronous() {
        return CompletionStage.class.isAssignableFrom(method.getReturnType());
    }

    /** The method as the test of a filter or a choice, or as the source of a split. It must not be asynchronous. */
    ExpressionAdapter asExpression() {
        return new ExpressionAdapter() {
            @Override
            public @Nullable Object evaluate(Exchange exchange) {
                try {
                    return call(exchange);
                } catch (Exception e) {
                    throw RuntimeCamelException.wrapRuntimeException(e);
                }
            }
        };
    }

    /** The method as a step. Its result becomes the body, unless it has none, or is a future that ends with null. */
    AsyncProcessorSupport asStep() {
        boolean isAsynchronous = isAsynchronous();
        boolean hasResult = method.getReturnType() != void.class;
        return new AsyncProcessorSupport() {
            @Override
            public boolean process(Exchange exchange, AsyncCallback callback) {
                try {
                    Object result = call(exchange);
                    if (isAsynchronous && result instanceof CompletionStage<?> future) {
                        resumeAfter(future, exchange, callback);
                        return false;
                    }
                    if (hasResult) {
                        exchange.getMessage().setBody(result);
                    }
                } catch (Exception e) {
                    exchange.setException(e);
                }
                callback.done(true);
                return true;
            }
        };
    }

    private static void resumeAfter(CompletionStage<?> future, Exchange exchange, AsyncCallback callback) {
        future.whenComplete((result, failure) -> {
            if (failure != null) {
                exchange.setException(failure);
            } else if (result != null) {
                exchange.getMessage().setBody(result);
            }
            callback.done(false);
        });
    }
}
