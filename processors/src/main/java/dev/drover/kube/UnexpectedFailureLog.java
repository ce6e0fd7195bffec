package dev.drover.kube;

import dev.drover.core.DroverException;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the exceptions that only a bug can cause. Their messages are left out, since a parser's can quote a Secret. */
public final class UnexpectedFailureLog {
    private static final Logger LOG = LoggerFactory.getLogger(UnexpectedFailureLog.class);
    private static final int MAX_CAUSES = 10;

    /** No outage explains these types. Vert.x throws IllegalStateException for a closed client, so that is omitted. */
    private static final List<Class<? extends Throwable>> BUGS = List.of(
            NullPointerException.class,
            ClassCastException.class,
            IndexOutOfBoundsException.class,
            ArithmeticException.class,
            NoSuchElementException.class,
            ConcurrentModificationException.class,
            UnsupportedOperationException.class,
            Error.class);

    private UnexpectedFailureLog() {}

    public static boolean isBug(Throwable failure) {
        return BUGS.stream().anyMatch(bug -> bug.isInstance(failure));
    }

    /** Returns an expected failure unchanged. Logs any other with its stack trace, and returns a plain stand-in. */
    public static RuntimeException report(Throwable failure, Object during) {
        Throwable thrown = ClientExceptions.unwrap(failure);
        if (thrown instanceof DroverException || thrown instanceof RequestFailedException) {
            return (RuntimeException) thrown;
        }
        Thread.UncaughtExceptionHandler lastResort = Thread.getDefaultUncaughtExceptionHandler();
        if (thrown instanceof OutOfMemoryError && lastResort != null) {
            lastResort.uncaughtException(Thread.currentThread(), thrown); // This ends `run` and `agent`.
        }
        if (thrown instanceof RejectedExecutionException) {
            return new DroverException("Drover is stopping");
        }
        LOG.error("Unexpected exception in {}", during, withoutMessages(thrown, MAX_CAUSES));
        return new DroverException(
                "Drover met an unexpected " + thrown.getClass().getSimpleName() + "; its log has the stack trace");
    }

    private static Throwable withoutMessages(Throwable thrown, int causesLeft) {
        Throwable cause = thrown.getCause();
        Throwable causeCopy = cause == null || causesLeft == 0 ? null : withoutMessages(cause, causesLeft - 1);
        Throwable copy = new Throwable(thrown.getClass().getName(), causeCopy);
        copy.setStackTrace(thrown.getStackTrace());
        return copy;
    }
}
