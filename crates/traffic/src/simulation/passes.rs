//! The entry points of the shaders, each with the buffers that it uses.

use std::sync::{Mutex, OnceLock, PoisonError};

use marquetry_gpu::wgpu;

use super::{
    buffers::{Binding, Buffers},
    shaders::{self, WORKGROUP},
    snapshots::FIRST_BINDING,
};

#[derive(Clone, Copy)]
pub(super) enum Pass {
    Drive,
    Admit,
    Plan,
    RequestAllPlans,
    TidyStreets,
    SurveyStreets,
    ChangeLanes,
    Claim,
    Enter,
    Obey,
    HandBack,
    MarkSpans,
    KeepDensity,
    Pose,
    ReportNear,
    ReportAll,
    ReportContacts,
}

const PASSES: usize = Pass::ReportContacts as usize + 1;

impl Pass {
    /// Its name, the buffers that it has `read_` calls for, and those that it uses by their names.
    ///
    /// The default limits allow each eight storage buffers.
    fn entry_point(self) -> (&'static str, &'static [Binding], &'static [Binding]) {
        use Binding::*;
        match self {
            Self::Drive => ("drive", &[Lanes, Links, Spans, Cars, Tails, Queues], &[Cars, Tails, Queues, World]),
            Self::Admit => ("admit", &[Lanes, Links], &[Junctions, Cars, Trips, Tails, Queues, World]),
            Self::Plan => ("plan", &[Lanes, Links, Ways, Routes, Queues], &[Cars, Trips, World]),
            Self::RequestAllPlans => ("request_all_plans", &[], &[Cars, Trips, World]),
            Self::TidyStreets => ("tidy_streets", &[Lanes, Spans, Cars, Queues], &[Cars, Trips, Queues, World]),
            Self::SurveyStreets => ("survey_streets", &[Lanes, Spans, Cars, Queues], &[Cars, Trips, Queues, World]),
            Self::ChangeLanes => {
                ("change_lanes", &[Lanes, Waypoints, Spans, Cars, Queues], &[Cars, Trips, Tails, Queues, World])
            }
            Self::Claim => ("claim", &[], &[Cars, World]),
            Self::Enter => ("enter", &[Lanes, Spans, Cars, Queues], &[Cars, Trips, Tails, Queues, World]),
            Self::Obey => ("obey", &[Lanes], &[Orders, Cars, Trips, World, Instances, Details]),
            Self::HandBack => ("hand_back_cars", &[Lanes, Waypoints], &[Orders, Cars, Trips, Tails, Queues, World]),
            Self::MarkSpans => ("mark_spans", &[Spans], &[Queues]),
            Self::KeepDensity => ("keep_density", &[Lanes, Waypoints], &[Spots, Surroundings, Cars, Trips, World]),
            Self::Pose => ("pose", &[Lanes, Links, Waypoints, Cars], &[Frame, Trips, World, Instances, Details]),
            Self::ReportNear => ("report_near", &[Cars], &[Trips, World, Instances, Details, Sightings]),
            Self::ReportAll => ("report_all", &[Cars], &[Trips, Instances, Details, Sightings]),
            Self::ReportContacts => ("report_contacts", &[Spans, Cars, Queues], &[Footprints, Trips, World, Instances]),
        }
    }
}

pub(super) struct Passes {
    module: wgpu::ShaderModule,
    has_snapshots: bool,
    /// Each is compiled when it is first needed, since most towns need half of them.
    compiled: [OnceLock<Compiled>; PASSES],
}

struct Compiled {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    /// What is bound as a buffer, and what as its snapshot.
    direct: Vec<Binding>,
    snapshots: &'static [Binding],
    bound: Mutex<Option<Bound>>,
}

/// A pass's last bind group, and what is in it.
struct Bound {
    buffers: Vec<wgpu::Buffer>,
    views: Vec<wgpu::TextureView>,
    group: wgpu::BindGroup,
}

impl Passes {
    pub(super) fn new(device: &wgpu::Device, has_snapshots: bool) -> Self {
        let source = wgpu::ShaderSource::Wgsl(shaders::source(has_snapshots).into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("traffic"), source });
        Self { module, has_snapshots, compiled: Default::default() }
    }

    /// Runs passes in turn, each with so many invocations.
    pub(super) fn run(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        buffers: &Buffers,
        passes: impl IntoIterator<Item = (Pass, u32)>,
    ) {
        let passes: Vec<(Pass, u32)> = passes.into_iter().filter(|&(_, invocations)| invocations > 0).collect();
        let compiled = |pass: Pass| self.compiled[pass as usize].get_or_init(|| self.compile(&buffers.device, pass));
        let mut fresh: Vec<Binding> = Vec::new();
        // Nothing can be copied within a compute pass.
        for together in passes.chunk_by(|_, _| !self.has_snapshots) {
            let Compiled { snapshots, direct, .. } = compiled(together[0].0);
            buffers
                .take_snapshots(encoder, snapshots.iter().copied().filter(|it| it.is_written() && !fresh.contains(it)));
            fresh.extend(*snapshots);
            fresh.retain(|binding| !direct.contains(binding));
            let mut recorder = encoder
                .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("traffic"), timestamp_writes: None });
            for &(pass, invocations) in together {
                recorder.set_pipeline(&compiled(pass).pipeline);
                recorder.set_bind_group(0, &compiled(pass).bind(buffers), &[]);
                recorder.dispatch_workgroups(invocations.div_ceil(WORKGROUP), 1, 1);
            }
        }
    }

    fn compile(&self, device: &wgpu::Device, pass: Pass) -> Compiled {
        let (name, read, named) = pass.entry_point();
        let (snapshots, plain) = if self.has_snapshots { (read, &[][..]) } else { (&[][..], read) };
        let direct = named.iter().chain(plain.iter().filter(|it| !named.contains(it))).chain([&Binding::Sizes]);
        let direct: Vec<Binding> = direct.copied().collect();

        let entry = |binding: u32, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty,
            count: None,
        };
        let buffer = |&binding: &Binding| {
            entry(
                binding as u32,
                wgpu::BindingType::Buffer { ty: binding.kind(), has_dynamic_offset: false, min_binding_size: None },
            )
        };
        let texture = |&binding: &Binding| {
            let (sample_type, view_dimension) = (wgpu::TextureSampleType::Uint, wgpu::TextureViewDimension::D2);
            entry(
                FIRST_BINDING + binding as u32,
                wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false },
            )
        };
        let (label, entries) =
            (Some(name), &direct.iter().map(buffer).chain(snapshots.iter().map(texture)).collect::<Vec<_>>());
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let whole = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&whole)),
            module: &self.module,
            entry_point: label,
            compilation_options: Default::default(),
            cache: None,
        });
        Compiled { pipeline, layout, direct, snapshots, bound: Mutex::default() }
    }
}

impl Compiled {
    /// The bind group is made again if a buffer has been replaced by a larger one.
    fn bind(&self, buffers: &Buffers) -> wgpu::BindGroup {
        let direct = || self.direct.iter().map(|&binding| buffers.get(binding));
        let views = || self.snapshots.iter().filter_map(|&binding| Some(&buffers.snapshot(binding)?.view));
        let mut bound = self.bound.lock().unwrap_or_else(PoisonError::into_inner);
        bound.take_if(|earlier| !direct().eq(&earlier.buffers) || !views().eq(&earlier.views));
        let Bound { group, .. } = bound.get_or_insert_with(|| {
            let numbers = self
                .direct
                .iter()
                .map(|&it| it as u32)
                .chain(self.snapshots.iter().map(|&it| FIRST_BINDING + it as u32));
            let resources =
                direct().map(wgpu::Buffer::as_entire_binding).chain(views().map(wgpu::BindingResource::TextureView));
            let entries = &numbers
                .zip(resources)
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
                .collect::<Vec<_>>();
            let group = buffers.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.layout,
                entries,
            });
            Bound { buffers: direct().cloned().collect(), views: views().cloned().collect(), group }
        });
        group.clone()
    }
}
