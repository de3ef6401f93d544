export const TASK_STATUSES = ['open', 'blocked', 'claimed', 'done'] as const
