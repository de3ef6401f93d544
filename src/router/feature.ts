import type { Judge } from '../core/judge.ts'
import { dollars, plural } from '../core/text.ts'
import { defineCall, type Feature, type FeatureStatus, type Runtime } from '../runtime/feature.ts'
import { type Route, Routes, type RouteTotals } from '../store/routes.ts'
import { routeReport, routeRequest } from './requests.ts'
import { type ProjectKnowledge, Router } from './router.ts'

export interface RouterStatus extends FeatureStatus, RouteTotals {
  enabled: boolean
  recent: Route[]
}

const RECENT_ROUTES = 20

export function createRouter(runtime: Runtime, judge: Judge, knowledge: ProjectKnowledge): Feature {
  const routes = new Routes(runtime.locations.state, runtime.log)
  const router = new Router(runtime, judge, knowledge, routes)
  return {
    name: 'router',
    isOn: () => router.isOn,
    calls: {
      route: defineCall(routeRequest, (request) => router.route(request)),
      'route-outcome': defineCall(routeReport, (report) => router.settle(report)),
    },
    status(): RouterStatus {
      const totals = routes.totals()
      const lacksJev = runtime.settings.for().config.router.enabled && !judge.ready
      return {
        summary: summarise(router.isOn, totals),
        problems: lacksJev ? [{ problem: 'The router is enabled, but it needs Jev.', fix: 'Run `gaffer login`.' }] : [],
        enabled: router.isOn,
        ...totals,
        recent: routes.recent(RECENT_ROUTES),
      }
    },
    close: () => routes.close(),
  }
}

function summarise(isOn: boolean, { turns, moved, saved_usd }: RouteTotals): string {
  const state = isOn ? 'on' : 'off'
  if (turns === 0) return state
  const saving = dollars(saved_usd)
  return `${state}; moved ${moved} of ${plural(turns, 'turn')}; estimated saving ${saving}, net of cache writes and Jev`
}
